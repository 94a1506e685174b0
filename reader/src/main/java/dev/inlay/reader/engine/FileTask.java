package dev.inlay.reader.engine;

import dev.inlay.concurrent.IoTask;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.pipeline.Task;
import dev.inlay.reader.predicate.Predicate;
import dev.inlay.reader.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Opens a file, and breaks into the row groups that its statistics leave. */
final class FileTask implements Task<ScanRun.Output> {
    /** What opening a file and reading its footer compares to. */
    private static final long NOMINAL_COST = 64 << 10;

    /** How many files are begun before their turn where requests are slow, so that small ones do not wait in line. */
    private static final int FILES_STARTED_EARLY = 16;

    private final ScanRun run;
    private final SourceFile source;
    private final int position;
    private @Nullable FileScan file;

    /** Those that are made and not yet the pipeline's to close. */
    private List<RowGroupScan> rowGroups = List.of();

    private WorkingSet workingSet = WorkingSet.NONE;
    private volatile boolean awaitsTurn;

    // Guarded by this.
    private @Nullable IoTask<FileScan> early;
    private boolean begun;

    /** The {@code position} is among the run's files. */
    FileTask(ScanRun run, SourceFile source, int position) {
        this.run = run;
        this.source = source;
        this.position = position;
    }

    @Override
    public Progress<ScanRun.Output> step(boolean alone) throws IOException {
        FileScan opened = awaitsTurn ? Objects.requireNonNull(file) : awaitOpen();
        if (!run.takeTurn(workingSet)) {
            awaitsTurn = true;
            return new Progress<>(null, 0, List.of(), false);
        }
        if (opened.isRemote() && run.readsToTheEnd()) {
            for (FileTask next : run.filesAfter(position, FILES_STARTED_EARLY)) {
                next.startEarly();
            }
        }
        run.counters().rowGroups.addAndGet(opened.rowGroups.size());
        Progress<ScanRun.Output> progress = Progress.into(rowGroups);
        rowGroups = List.of();
        return progress;
    }

    @Override
    public boolean mayRunAhead() {
        return !awaitsTurn;
    }

    private FileScan awaitOpen() throws IOException {
        IoTask<FileScan> started = begin();
        return started != null ? started.get() : open();
    }

    private FileScan open() throws IOException {
        FileScan opened = FileScan.open(run, source, false);
        file = opened;
        List<RowGroupScan> found = new ArrayList<>();
        for (RowGroup rowGroup : opened.rowGroups) {
            Predicate left = opened.byStatistics(rowGroup);
            if (left != Predicate.Constant.FALSE) {
                found.add(new RowGroupScan(run, opened, rowGroup, left).countedByStatistics());
            }
        }
        opened.retain(found.size());
        rowGroups = found;
        workingSet = WorkingSet.of(found, run.settings);
        opened.planFetching(run, found);
        return opened;
    }

    private synchronized void startEarly() {
        if (!begun && !run.settings.budget.isTight()) {
            begun = true;
            early = new IoTask<>(() -> {
                FileScan opened = open();
                if (opened.fetchPlan != null) {
                    opened.fetchPlan.startEarly(FILES_STARTED_EARLY);
                }
                return opened;
            });
            early.start();
        }
    }

    /** Rules out an early start from now on, and hands over one that has happened. */
    private synchronized @Nullable IoTask<FileScan> begin() {
        begun = true;
        return early;
    }

    @Override
    public long cost() {
        return NOMINAL_COST;
    }

    @Override
    public void close() throws IOException {
        IoTask<FileScan> started = begin();
        if (started != null) {
            started.cancel();
        }
        for (RowGroupScan rowGroup : rowGroups) {
            rowGroup.close();
        }
        synchronized (this) {
            early = null;
        }
        if (file != null) {
            FileScan opened = file;
            file = null;
            opened.release();
        }
    }
}
