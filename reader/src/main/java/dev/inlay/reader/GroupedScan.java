package dev.inlay.reader;

import dev.inlay.schema.ColumnPath;
import java.util.List;

/** A scan whose rows are to be summarised by some keys. {@link Scan#groupBy} makes one. Immutable. */
public final class GroupedScan {
    private final Scan scan;
    private final List<ColumnPath> keys;

    GroupedScan(Scan scan, List<ColumnPath> keys) {
        this.scan = scan;
        this.keys = keys;
    }

    /**
     * A scan of one row for each distinct combination of keys: the keys, and then the aggregates, of which there may be
     * none. Rows ascend by their keys, with nulls last. All groups are held in memory; if the budget has no room for
     * them, the scan throws a {@link dev.inlay.LimitExceededException} when it runs.
     */
    public Scan aggregate(Aggregate... aggregates) {
        return scan.aggregate(keys, aggregates);
    }
}
