package dev.inlay.reader.engine;

import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.predicate.Predicate;
import dev.inlay.reader.source.SourceFile;
import java.io.IOException;
import java.util.List;

/** The row groups of one file that a query's statistics leave. */
public record Candidates(SourceFile file, FileMetadata footer, List<RowGroup> rowGroups) {
    /** Takes the files one by one, so that their footers need not all be held. */
    public interface Visitor {
        /** Returns whether to go on. */
        boolean visit(Candidates candidates) throws IOException;
    }

    /** Visits the files that the query lists, in order. This reads footers only. */
    public static void forEach(Query query, Visitor visitor) throws IOException {
        try (ScanRun run = new ScanRun(query)) {
            for (SourceFile source : run.listing.files()) {
                if (!visitor.visit(of(run, source))) {
                    return;
                }
            }
        }
    }

    private static Candidates of(ScanRun run, SourceFile source) throws IOException {
        FileScan file = FileScan.open(run, source, true);
        try {
            List<RowGroup> left = file.rowGroups.stream()
                    .filter(rowGroup -> file.byStatistics(rowGroup) != Predicate.Constant.FALSE)
                    .toList();
            return new Candidates(source, file.metadata, left);
        } finally {
            file.release();
        }
    }
}
