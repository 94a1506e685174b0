package dev.inlay.writer;

import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Schema;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import dev.inlay.writer.sort.KeyColumn;
import dev.inlay.writer.sort.Sorter;
import dev.inlay.writer.sort.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The order to put rows in; that of their arrival if there are no keys.
 *
 * @param interleaved whether the keys make a Z-order, and not one where the first decides
 */
public record RowOrder(List<SortKey> keys, boolean interleaved) {
    /** No sorting. */
    public static final RowOrder ARRIVAL = new RowOrder(List.of(), false);

    /** The footer's key for the columns of a Z-order, for which Parquet has no field. */
    public static final String Z_ORDER_KEY = "inlay.zorder";

    /** Copies the keys. */
    public RowOrder {
        keys = List.copyOf(keys);
    }

    /** The order in which the first key decides, and each further one breaks ties. */
    public static RowOrder of(List<SortKey> keys) {
        return new RowOrder(keys, false);
    }

    /** The order that clusters rows by all these columns at once. */
    public static RowOrder zOrder(List<String> columns) {
        return new RowOrder(columns.stream().map(SortKey::ascending).toList(), columns.size() > 1);
    }

    /** Whether rows stay as they come. */
    public boolean isArrival() {
        return keys.isEmpty();
    }

    /** The same order within a partition, where some columns are constant. */
    public RowOrder without(Predicate<ColumnPath> constant) {
        List<SortKey> left =
                keys.stream().filter(key -> !constant.test(key.column())).toList();
        return new RowOrder(left, interleaved && left.size() > 1);
    }

    /** The options that record this order in footers, having checked that the schema can be put in it. */
    public WriteOptions recordedIn(WriteOptions options, Schema schema) {
        if (columns(schema).isEmpty()) {
            return options;
        } else if (!interleaved) {
            return options.withSortOrder(keys);
        }
        String names = keys.stream().map(key -> key.column().toString()).collect(Collectors.joining(","));
        return options.withSortOrder(List.of()).withMetadata(Z_ORDER_KEY, names);
    }

    private List<KeyColumn> columns(Schema schema) {
        return keys.stream()
                .map(key -> new KeyColumn(schema, key.column(), key.descending(), key.nullsFirst()))
                .toList();
    }

    /** A sorter for rows that come only once. */
    public Sorter sorter(Schema schema, Workspace workspace) {
        return Sorter.of(schema, columns(schema), interleaved, workspace);
    }

    /** Passes on the rows in this order. A Z-order reads them twice. */
    public void apply(BatchSource rows, Workspace workspace, BatchSink sink) throws IOException {
        if (isArrival()) {
            rows.forEachBatch(sink);
        } else {
            Sorter.sort(rows, columns(rows.schema()), interleaved, workspace, sink);
        }
    }
}
