package dev.inlay.reader.engine;

import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.pipeline.Task;
import dev.inlay.reader.predicate.Predicate;
import dev.inlay.reader.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Opens a file, and breaks into the row groups that its statistics leave. */
final class FileTask implements Task<ScanRun.Output> {
    /** What opening a file and reading its footer compares to. */
    private static final long NOMINAL_COST = 64 << 10;

    private final ScanRun run;
    private final SourceFile source;
    private @Nullable FileScan file;

    FileTask(ScanRun run, SourceFile source) {
        this.run = run;
        this.source = source;
    }

    @Override
    public Progress<ScanRun.Output> step(boolean alone) throws IOException {
        file = FileScan.open(run, source);
        List<RowGroupScan> rowGroups = new ArrayList<>();
        for (RowGroup rowGroup : file.metadata.rowGroups()) {
            Predicate left = file.byStatistics(rowGroup);
            if (left != Predicate.Constant.FALSE) {
                rowGroups.add(new RowGroupScan(run, file, rowGroup, left));
            }
        }
        run.counters().rowGroups.addAndGet(file.metadata.rowGroups().size());
        file.retain(rowGroups.size());
        return Progress.into(rowGroups);
    }

    @Override
    public long cost() {
        return NOMINAL_COST;
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.release();
        }
    }
}
