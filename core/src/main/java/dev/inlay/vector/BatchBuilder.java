package dev.inlay.vector;

import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds batches row by row, in arrays that start empty, grow, and are reused. It belongs to one thread.
 *
 * <p>Give each {@link #column} a value and call {@link #endRow}; if either throws, call {@link #discardRow}. The methods
 * that append whole rows do both themselves. Once it {@link #isFull}, pass {@link #build} on and {@link #clear}.
 */
public final class BatchBuilder {
    private static final int DEFAULT_MAX_ROWS = 4096;
    private static final long DEFAULT_MAX_BYTES = 2 << 20;

    private final Schema schema;
    private final int maxRows;
    private final long maxBytes;
    private final StructBuilder rows;
    private final int rowBytes;
    private boolean truncatesTimes;
    private @Nullable ObjectAppender objectAppender;

    /** The bytes of binaries and of list elements: in all, and in finished rows. */
    private long variableBytes;

    private long finishedBytes;

    /** A builder that is full at 4,096 rows or 2 MiB. */
    public BatchBuilder(Schema schema) {
        this(schema, DEFAULT_MAX_ROWS, DEFAULT_MAX_BYTES);
    }

    /** A builder that {@link #isFull} at either limit. It still accepts more. */
    public BatchBuilder(Schema schema, int maxRows, long maxBytes) {
        this.schema = schema;
        this.maxRows = maxRows;
        this.maxBytes = maxBytes;
        this.rows = new StructBuilder(Field.required("", new StructType(schema.fields())), "", this);
        this.rowBytes = rows.slotBytes();
    }

    /** Whether a time finer than its column is cut off, towards the past, instead of rejected. */
    public void truncateTimes(boolean truncate) {
        truncatesTimes = truncate;
    }

    boolean truncatesTimes() {
        return truncatesTimes;
    }

    /** Lets structs take objects, as well as maps and lists. */
    public void takeObjects(ObjectAppender appender) {
        objectAppender = appender;
    }

    @Nullable
    ObjectAppender objectAppender() {
        return objectAppender;
    }

    void addBytes(long count) {
        variableBytes += count;
    }

    public Schema schema() {
        return schema;
    }

    /** The builder of a top-level field. */
    public VectorBuilder column(int index) {
        return rows.child(index);
    }

    public VectorBuilder column(String name) {
        return column(schema.indexOf(name));
    }

    /** Finishes a row. Columns that were given no value are null, which a required one rejects. */
    public void endRow() {
        endRows(1);
    }

    /** Finishes {@code count} rows, after every column was given that many values. */
    public void endRows(int count) {
        rows.end(count);
        finishedBytes = variableBytes;
    }

    /** Drops everything appended since the last finished row. */
    public void discardRow() {
        rows.truncate(rows.size);
        variableBytes = finishedBytes;
    }

    /** Appends plain Java values by exact field name, all or none. Missing fields are null. */
    public void appendRow(Map<String, ? extends @Nullable Object> values) {
        appendWhole(values);
    }

    /** Appends one plain Java value for each field, all or none. */
    public void appendRow(List<? extends @Nullable Object> values) {
        appendWhole(values);
    }

    private void appendWhole(Object values) {
        try {
            rows.appendOther(values);
            finishedBytes = variableBytes;
        } catch (RuntimeException | Error e) {
            discardRow();
            throw e;
        }
    }

    /** Copies the rows from {@code from} up to {@code to} of a batch of the same types, without checking values. */
    public void appendRows(Batch batch, int from, int to) {
        Objects.checkFromToIndex(from, to, batch.rowCount());
        try {
            rows.copy(batch.checkedRows(), from, to);
            finishedBytes = variableBytes;
        } catch (RuntimeException | Error e) {
            discardRow();
            throw e;
        }
    }

    /** How many rows are finished. */
    public int rowCount() {
        return rows.size;
    }

    /** The bytes that the rows take. The arrays may have grown to twice that. */
    public long byteCount() {
        return (long) rows.size * rowBytes + variableBytes;
    }

    /** Whether the batch has reached its rows or bytes, and should be built. */
    public boolean isFull() {
        return rows.size >= maxRows || byteCount() >= maxBytes;
    }

    /** The finished rows, as a view that is valid until {@link #clear}. No row may be half added. */
    public Batch build() {
        rows.end(0);
        return Batch.of(schema, rows.size, rows.build(null).fields());
    }

    /** Drops all rows and keeps the arrays. */
    public void clear() {
        rows.truncate(0);
        variableBytes = 0;
        finishedBytes = 0;
    }
}
