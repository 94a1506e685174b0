package dev.inlay.record;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.StructVector;
import java.util.List;
import java.util.Objects;

/** Makes records from the batches of one schema. It remembers dictionary entries, so it belongs to one thread. */
public final class RecordMapper<T> {
    private final Schema schema;
    private final ColumnMapper rows;

    RecordMapper(Schema schema, ColumnMapper rows) {
        this.schema = schema;
        this.rows = rows;
    }

    /**
     * The rows from {@code from} up to {@code to}, as records that share no memory with the batch. A few hundred rows a
     * call are fastest.
     *
     * @param firstRow the number that errors give to the batch's row 0
     * @throws InvalidValueException if a value does not fit its component
     */
    public List<T> map(Batch batch, int from, int to, long firstRow) {
        Objects.checkFromToIndex(from, to, batch.rowCount());
        if (!schema.equals(batch.schema())) {
            throw new SchemaException("This mapper is for " + schema.fields() + ", not "
                    + batch.schema().fields());
        }
        try {
            StructVector vector = StructVector.of(batch.columns(), batch.rowCount(), null);
            return new FixedList<>((Object[]) rows.map(vector, from, to, null));
        } catch (Misfit e) {
            throw new InvalidValueException("Row " + (firstRow + e.slot) + e.getMessage(), e.getCause());
        }
    }
}
