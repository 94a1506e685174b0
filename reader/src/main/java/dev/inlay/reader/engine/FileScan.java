package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.ParquetException;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.column.PageLoader;
import dev.inlay.reader.fetch.Fetcher;
import dev.inlay.reader.predicate.Predicate;
import dev.inlay.reader.predicate.Pruning;
import dev.inlay.reader.predicate.ValueTest;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.schema.Column;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A query fitted to one file. The file stays open until the last of its row groups has released it. */
final class FileScan {
    final FileMetadata metadata;
    final List<RowGroup> rowGroups;
    final Map<String, ColumnVector> constants;
    final Projection projection;

    /** The scan's leaves: the projection's columns, and then those that only the filter needs. */
    final List<Column> columns;

    // Both are settled by planFetching, before any row group takes a step.
    PageLoader loader;

    @Nullable
    FetchPlan fetchPlan;

    private final CountedInput input;
    private final MemoryBudget.Account footer;
    private final boolean pruning;
    private final Predicate predicate;
    private final Map<Integer, Integer> testedLeaves = new HashMap<>();
    private final Map<Predicate, Conjunct> conjuncts = new ConcurrentHashMap<>(0);
    private final AtomicInteger users = new AtomicInteger(1);

    private FileScan(
            ScanRun run,
            SourceFile source,
            FileMetadata metadata,
            List<RowGroup> rowGroups,
            MemoryBudget.Account footer,
            @Nullable InputFile opened)
            throws IOException {
        this.metadata = metadata;
        this.footer = footer;
        this.rowGroups = rowGroups;
        this.pruning = run.settings.pruning;
        input = new CountedInput(source, opened, metadata.fileName(), run.counters().bytes);
        loader = new PageLoader(
                input, metadata.footerOffset(), run.pages, run.settings.checksums, run.counters().pages, run);
        try {
            constants = run.query.view.constants(source.constants());
            projection = run.projection(metadata, constants.keySet());
            predicate = run.query.predicate(metadata.schema(), source.constants());
        } catch (ParquetException e) {
            throw e.at(metadata.fileName());
        }
        columns = new ArrayList<>(projection.columns());
        forEachTest(predicate, test -> {
            Column column = columnOf(test);
            int returned = projection.leafOf(column);
            if (testedLeaves.putIfAbsent(column.index(), returned < 0 ? columns.size() : returned) == null
                    && returned < 0) {
                columns.add(column);
            }
        });
    }

    /** Unless the {@code wholeFooter} is wanted, only as much of it is read as the source's row groups need. */
    static FileScan open(ScanRun run, SourceFile source, boolean wholeFooter) throws IOException {
        MemoryBudget.Account footer = run.memory.part();
        FileMetadata known = source.metadata();
        if (known != null) {
            return new FileScan(run, source, known, source.rowGroups(known), footer, null);
        }
        InputFile input = source.open();
        try {
            Settings settings = run.settings;
            if (!wholeFooter
                    && source instanceof ExcerptedFile part
                    && part.excerpt().savesTime(input)) {
                FileMetadata excerpt = part.excerpt().read(input, settings.maxFooterBytes, settings.maxDepth, footer);
                return new FileScan(run, source, excerpt, part.chosenOf(excerpt), footer, input);
            }
            FileMetadata whole = settings.readFooter(input, footer);
            return new FileScan(run, source, whole, source.rowGroups(whole), footer, input);
        } catch (Throwable failure) {
            try (input;
                    footer) {
                throw failure;
            }
        }
    }

    /** Where requests are slow, has the reads of these row groups merged and made ahead of need. */
    void planFetching(ScanRun run, List<RowGroupScan> rowGroups) throws IOException {
        boolean reads = false;
        for (RowGroupScan rowGroup : rowGroups) {
            reads |= !projection.columns().isEmpty() || rowGroup.predicate() != Predicate.Constant.TRUE;
        }
        if (reads && input.file().requestCostInBytes() > 0) {
            MemoryBudget budget = run.settings.budget;
            Fetcher fetcher = new Fetcher(input, metadata.footerOffset(), budget, FetchPlan.window(budget));
            loader = loader.withInput(fetcher);
            fetchPlan = new FetchPlan(run, fetcher, rowGroups);
        }
    }

    /** Whether the file had to be opened, and its requests are slow. */
    boolean isRemote() {
        return input.isOpen() && input.requestCostInBytes() > 0;
    }

    /** What is left of the filter once a row group's statistics have had their say. */
    Predicate byStatistics(RowGroup rowGroup) {
        if (rowGroup.rowCount() == 0) {
            return Predicate.Constant.FALSE;
        }
        return pruning && !(predicate instanceof Predicate.Constant)
                ? Pruning.byStatistics(predicate, rowGroup)
                : predicate;
    }

    /** The position among {@link #columns} of one that the filter tests. */
    int leafOf(Column column) {
        return Objects.requireNonNull(testedLeaves.get(column.index()));
    }

    /** A part of the filter, with what earlier row groups have shown of it. */
    Conjunct conjunct(Predicate part, IntToDoubleFunction costOfLeaf) {
        return conjuncts.computeIfAbsent(part, unseen -> {
            TreeSet<Integer> leaves = new TreeSet<>();
            double[] cost = {0};
            forEachTest(part, test -> {
                int leaf = leafOf(columnOf(test));
                cost[0] += (leaves.add(leaf) ? costOfLeaf.applyAsDouble(leaf) : 0)
                        + (test instanceof ValueTest value ? value.cost() : 0);
            });
            return new Conjunct(
                    part, leaves.stream().mapToInt(Integer::intValue).toArray(), cost[0]);
        });
    }

    static void forEachTest(Predicate predicate, Consumer<Predicate> action) {
        if (predicate instanceof ValueTest || predicate instanceof Predicate.NullTest) {
            action.accept(predicate);
        }
        for (Predicate part : predicate.parts()) {
            forEachTest(part, action);
        }
    }

    static Column columnOf(Predicate test) {
        return test instanceof ValueTest value ? value.column() : ((Predicate.NullTest) test).column();
    }

    void retain(int rowGroups) {
        users.addAndGet(rowGroups);
    }

    void release() throws IOException {
        if (users.decrementAndGet() == 0) {
            footer.close();
            loader.input().close();
        }
    }
}
