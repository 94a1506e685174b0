package dev.inlay.reader.engine;

import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.predicate.Predicate;
import dev.inlay.reader.source.SkippedRows;
import dev.inlay.reader.source.SourceFile;
import java.io.IOException;
import java.util.List;

/**
 * The row groups of one file that a query's statistics leave.
 *
 * @param firstRows the row number at which each of the footer's row groups starts, and then the file's row count
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Candidates(
        SourceFile file, FileMetadata footer, List<RowGroup> rowGroups, long[] firstRows, SkippedRows skipped) {
    /** Takes the files one by one, so that their footers need not all be held. */
    public interface Visitor {
        /** Returns whether to go on. */
        boolean visit(Candidates candidates) throws IOException;
    }

    /** Visits the files that the query lists, in order. This reads footers only. */
    public static void forEach(Query query, Visitor visitor) throws IOException {
        try (ScanContext context = new ScanContext(query)) {
            for (SourceFile source : query.list().files()) {
                if (!visitor.visit(of(context, source))) {
                    return;
                }
            }
        }
    }

    private static Candidates of(ScanContext context, SourceFile source) throws IOException {
        try (FileScan file = FileScan.open(context, source, true)) {
            List<RowGroup> left = file.rowGroups.stream()
                    .filter(rowGroup -> file.byStatistics(rowGroup) != Predicate.Constant.FALSE)
                    .toList();
            return new Candidates(source, file.metadata, left, FileScan.firstRows(file.metadata, 0), file.skipped);
        }
    }
}
