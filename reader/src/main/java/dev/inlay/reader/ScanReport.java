package dev.inlay.reader;

import dev.inlay.reader.engine.Counters;
import java.util.Locale;

/**
 * What a scan really read.
 *
 * @param rows the rows that it returned
 * @param rowGroups the row groups of the files that it got to
 * @param rowGroupsRead those that neither the filter nor the offset ruled out
 * @param pagesRead data and dictionary pages
 * @param bytesRead everything asked of storage but footers: pages, indexes and bloom filters
 */
public record ScanReport(long rows, long rowGroups, long rowGroupsRead, long pagesRead, long bytesRead) {
    static ScanReport of(Counters counters) {
        return new ScanReport(
                counters.rows.get(),
                counters.rowGroups.get(),
                counters.rowGroupsRead.get(),
                counters.pages.get(),
                counters.bytes.get());
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%,d rows from %,d of %,d row groups; read %,d pages, %,d bytes",
                rows,
                rowGroupsRead,
                rowGroups,
                pagesRead,
                bytesRead);
    }
}
