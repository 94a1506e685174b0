package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The rows at some positions of a query's result. A first run finds where in which files they lie, and reads only what a
 * count would. A second reads just those rows, each once and in file order, for a {@link RowReordering}.
 */
public final class Take extends DerivedSource {
    /** What a run holds for each position: its sorted copy, its row number and range, and its place in the result. */
    private static final int BYTES_PER_POSITION = 48;

    private static final int POSITIONS_DESCRIBED = 10;

    private final long[] positions;

    public Take(Query input, long[] positions) {
        super(input);
        this.positions = positions.clone();
        for (long position : this.positions) {
            if (position < 0) {
                throw new IllegalArgumentException("A row's position cannot be " + position);
            }
        }
    }

    @Override
    protected Result start(Schema wanted, InputRuns runs) throws IOException {
        if (positions.length == 0) {
            return () -> null;
        }
        MemoryBudget.Account memory = runs.memory();
        memory.reserve((long) BYTES_PER_POSITION * positions.length, "The list of rows to take");
        long[] sorted = sortedWithoutRepeats();
        Result rows = input.source() instanceof DerivedSource
                ? new FromBatches(runs.start(upToLast(sorted, wanted)), sorted)
                : new FromFiles(runs.start(locate(sorted, wanted, runs.context())));
        return new RowReordering(rows, sorted, positions, input.settings(), memory);
    }

    /** Where finding the rows would read data pages, the plan is that of the input, which is an upper bound. */
    @Override
    public Query reading(Schema wanted) throws IOException {
        if (positions.length == 0) {
            return ChosenRows.query(input, wanted, List.of());
        }
        long[] sorted = sortedWithoutRepeats();
        return input.source() instanceof DerivedSource || !input.wheres().isEmpty()
                ? upToLast(sorted, wanted)
                : locate(sorted, wanted, null);
    }

    @Override
    public String describe() {
        String more = positions.length > POSITIONS_DESCRIBED
                ? String.format(Locale.ROOT, " and %,d more)", positions.length - POSITIONS_DESCRIBED)
                : ")";
        return Arrays.stream(positions)
                .limit(POSITIONS_DESCRIBED)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(", ", "take(", more));
    }

    private long[] sortedWithoutRepeats() {
        long[] sorted = positions.clone();
        Arrays.sort(sorted);
        int count = 1;
        for (int i = 1; i < sorted.length; i++) {
            if (sorted[i] != sorted[count - 1]) {
                sorted[count++] = sorted[i];
            }
        }
        return count == sorted.length ? sorted : Arrays.copyOf(sorted, count);
    }

    /** The input, as far as the last position. */
    private Query upToLast(long[] sorted, Schema selected) {
        long last = sorted[sorted.length - 1];
        long limit = last < input.limit() ? last + 1 : input.limit();
        return new Query(
                input.source(), input.settings(), input.view(), selected, input.wheres(), input.offset(), limit);
    }

    /** Finds the rows at the sorted positions, and returns the query that reads them. */
    private Query locate(long[] sorted, Schema wanted, @Nullable ScanContext outer) throws IOException {
        List<ChosenRows> files = new ArrayList<>();
        long[] found = new long[sorted.length];
        int firstInFile = 0;
        FileScan file = null;
        Query query = upToLast(sorted, Schema.of(List.of()));
        try (ScanRun run = new ScanRun(query, ScanContext.Purpose.ROW_NUMBERS, outer)) {
            Positions left = new Positions(sorted);
            while (!left.isEmpty()) {
                int index = left.next;
                int[] rows = left.within(run.next());
                RowNumbers numbers = run.rowNumbers();
                if (rows.length > 0 && !numbers.file().equals(file)) {
                    addFile(files, file, found, firstInFile, index);
                    file = numbers.file();
                    firstInFile = index;
                }
                for (int row : rows) {
                    found[index++] = numbers.at(row);
                }
            }
        }
        addFile(files, file, found, firstInFile, found.length);
        return ChosenRows.query(input, wanted, files);
    }

    private static void addFile(List<ChosenRows> files, @Nullable FileScan file, long[] rows, int from, int to) {
        if (file != null) {
            files.add(new ChosenRows(file.source, Arrays.copyOfRange(rows, from, to)));
        }
    }

    /** Deals sorted positions out to the batches that hold them. */
    private static final class Positions {
        private final long[] sorted;
        private long rowsSeen;
        int next;

        Positions(long[] sorted) {
            this.sorted = sorted;
        }

        boolean isEmpty() {
            return next == sorted.length;
        }

        /** Those in the next batch, counted from its start. The batch is null if the rows have come to their end. */
        int[] within(@Nullable Batch batch) {
            if (batch == null) {
                throw new IndexOutOfBoundsException("Cannot take row " + sorted[next] + ": the scan has " + rowsSeen
                        + (rowsSeen == 1 ? " row" : " rows") + ", and positions count from 0");
            }
            int from = next;
            while (!isEmpty() && sorted[next] - rowsSeen < batch.rowCount()) {
                next++;
            }
            int[] rows = new int[next - from];
            for (int i = 0; i < rows.length; i++) {
                rows[i] = (int) (sorted[from + i] - rowsSeen);
            }
            rowsSeen += batch.rowCount();
            return rows;
        }
    }

    /** The batches of a run that reads nothing but the wanted rows. */
    record FromFiles(ScanRun run) implements Result {
        @Override
        public @Nullable Batch next() throws IOException {
            Batch batch = run.next();
            return batch == null ? null : batch.copy();
        }

        @Override
        public void close() throws IOException {
            run.close();
        }
    }

    /** The result of another step lies in no file, so its rows are picked as they pass. */
    private static final class FromBatches implements Result {
        private final ScanRun run;
        private final Positions left;

        FromBatches(ScanRun run, long[] sorted) {
            this.run = run;
            this.left = new Positions(sorted);
        }

        @Override
        public @Nullable Batch next() throws IOException {
            while (!left.isEmpty()) {
                Batch batch = run.next();
                int[] rows = left.within(batch);
                if (rows.length > 0) {
                    return Objects.requireNonNull(batch).take(rows);
                }
            }
            return null;
        }

        @Override
        public void close() throws IOException {
            run.close();
        }
    }
}
