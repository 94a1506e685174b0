package dev.inlay.reader.engine;

import dev.inlay.reader.engine.ScanContext.Purpose;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The files of a query, listed once for a step that goes through them several times. It names them by position. */
public final class InputListing {
    /** Takes batches on the threads that decode them, each of which has a state of its own. */
    public interface LocatedRows<A> {
        void accept(A state, Batch batch, int file, long[] rowNumbers);
    }

    private final Query query;
    private final InputRuns runs;
    private final List<? extends SourceFile> files;

    /** The query's source must not be a {@link DerivedSource}. */
    public InputListing(Query query, InputRuns runs) throws IOException {
        this.query = query;
        this.runs = runs;
        this.files = query.list().files();
    }

    private Query overAll(IntFunction<@Nullable RowGroupScreen> screens) {
        List<ScreenedFile> all = new ArrayList<>();
        for (SourceFile file : files) {
            all.add(new ScreenedFile(file, all.size(), screens.apply(all.size())));
        }
        return query.over(new ChosenFiles(query.source(), all));
    }

    /** As {@link InputRuns#collect}, for the rows that one screen leaves of all files. */
    public <A> List<A> collect(RowGroupScreen screen, Supplier<A> supplier, BiConsumer<A, Batch> accumulator)
            throws IOException {
        return runs.collect(overAll(file -> screen), supplier, accumulator);
    }

    /** Passes on the query's rows with their places. Each file may have a screen. */
    public <A> void locate(IntFunction<@Nullable RowGroupScreen> screens, Supplier<A> supplier, LocatedRows<A> sink)
            throws IOException {
        locate(overAll(screens), supplier, sink);
    }

    /** The same for just the files that have a screen here. */
    public <A> void locate(SortedMap<Integer, RowGroupScreen> screens, Supplier<A> supplier, LocatedRows<A> sink)
            throws IOException {
        List<ScreenedFile> some = new ArrayList<>();
        screens.forEach((position, screen) -> some.add(new ScreenedFile(files.get(position), position, screen)));
        locate(query.over(new ChosenFiles(query.source(), some)), supplier, sink);
    }

    private <A> void locate(Query screened, Supplier<A> supplier, LocatedRows<A> sink) throws IOException {
        CollectingRun.collect(
                screened, Purpose.ROW_NUMBERS, runs.context(), run -> {}, supplier, (state, batch, numbers) -> {
                    RowNumbers.Listed listed = (RowNumbers.Listed) Objects.requireNonNull(numbers);
                    sink.accept(state, batch, ((ScreenedFile) listed.file().source).position, listed.numbers());
                });
    }

    /**
     * Reads the {@code wanted} fields of distinct rows, and returns them in the order given.
     *
     * @param inFileOrder the indexes of the rows, by ascending file and row number
     */
    public DerivedSource.Result read(Schema wanted, int[] fileOfRow, long[] rowNumbers, int[] inFileOrder)
            throws IOException {
        List<ChosenRows> chosen = new ArrayList<>();
        long[] places = new long[inFileOrder.length];
        for (int first = 0, next = 0; first < places.length; first = next) {
            int file = fileOfRow[inFileOrder[first]];
            for (; next < places.length && fileOfRow[inFileOrder[next]] == file; next++) {
                places[inFileOrder[next]] = next;
            }
            long[] rows = Arrays.stream(inFileOrder, first, next)
                    .mapToLong(row -> rowNumbers[row])
                    .toArray();
            chosen.add(new ChosenRows(files.get(file), rows));
        }
        long[] sorted = LongStream.range(0, places.length).toArray();
        DerivedSource.Result rows = new Take.FromFiles(runs.start(ChosenRows.query(query, wanted, chosen)));
        return new RowReordering(rows, sorted, places, query.settings(), runs.memory());
    }
}
