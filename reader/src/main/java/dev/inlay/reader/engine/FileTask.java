package dev.inlay.reader.engine;

import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.fetch.IoTask;
import dev.inlay.reader.match.FieldMatch;
import dev.inlay.reader.pipeline.Task;
import dev.inlay.reader.predicate.Predicate;
import dev.inlay.reader.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Opens a file, and is then replaced by a task for each row group that its statistics leave. */
final class FileTask implements Task<DecodedBatch> {
    /** Opening a file and reading its footer takes about as long as decoding this many bytes. */
    private static final long NOMINAL_COST = 64 << 10;

    private final ScanContext context;
    private final SourceFile source;
    private final FilesAhead ahead;
    private final int position;
    private @Nullable FileScan file;

    /** The row groups that this task must close, because it has not yet handed them to the pipeline. */
    private List<RowGroupScan> rowGroups = List.of();

    private WorkingSet workingSet = WorkingSet.NONE;
    private volatile boolean awaitsTurn;
    private final AtomicBoolean hasPlaceAhead = new AtomicBoolean();

    // Guarded by this.
    private @Nullable IoTask<FileScan> early;
    private boolean begun;

    private FileTask(ScanContext context, SourceFile source, FilesAhead ahead, int position) {
        this.context = context;
        this.source = source;
        this.ahead = ahead;
        this.position = position;
    }

    static List<FileTask> of(ScanContext context, List<? extends SourceFile> files) {
        List<FileTask> tasks = new ArrayList<>(files.size());
        FilesAhead ahead = new FilesAhead(context, tasks);
        for (SourceFile file : files) {
            tasks.add(new FileTask(context, file, ahead, tasks.size()));
        }
        return Collections.unmodifiableList(tasks);
    }

    @Override
    public Progress<DecodedBatch> step(boolean alone) throws IOException {
        FileScan opened = awaitsTurn ? Objects.requireNonNull(file) : awaitOpen();
        if (!context.control.takeTurn(context.rows.readsToTheEnd() ? workingSet.least() : 0, workingSet.likely())) {
            awaitsTurn = true;
            return new Progress<>(null, 0, List.of(), false);
        }
        if (opened.isRemote()) {
            ahead.reachedRemoteFile(position, opened.loader.input().length());
        }
        leavePlaceAhead();
        context.counters.rowGroups.addAndGet(opened.rowGroups.size());
        Progress<DecodedBatch> progress = Progress.into(rowGroups);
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
        FileScan opened = FileScan.open(context, source, false);
        file = opened;
        List<RowGroupScan> found = new ArrayList<>();
        RowGroupScreen screen = source instanceof ScreenedFile screened ? screened.screen : null;
        FieldMatch match = screen == null ? null : context.query.view().match(opened.metadata.schema());
        for (RowGroup rowGroup : opened.rowGroups) {
            Predicate left = opened.byStatistics(rowGroup);
            if (left != Predicate.Constant.FALSE) {
                RowGroupScan scan = new RowGroupScan(context, opened, rowGroup, left);
                if (screen == null || match == null || scan.passes(screen, match)) {
                    found.add(scan.countedByStatistics());
                }
            }
        }
        opened.retain(found.size());
        rowGroups = found;
        workingSet = WorkingSet.of(found, context.settings);
        opened.planFetching(context, found);
        return opened;
    }

    /** False if the file has been begun already. */
    synchronized boolean startEarly() {
        if (begun) {
            return false;
        }
        begun = true;
        hasPlaceAhead.set(true);
        early = new IoTask<>(() -> {
            FileScan opened = open();
            if (opened.fetchPlan != null) {
                opened.fetchPlan.startEarly(FilesAhead.MOST_PLACES);
            } else if (rowGroups.isEmpty() && source.metadata() != null) {
                // A footer that was known has ruled the file out, so it holds next to nothing.
                leavePlaceAhead();
            }
            return opened;
        });
        early.start();
        return true;
    }

    private void leavePlaceAhead() {
        if (hasPlaceAhead.getAndSet(false)) {
            ahead.freePlace();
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
            opened.close();
        }
    }
}
