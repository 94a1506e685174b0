package dev.inlay.dataset.input;

import dev.inlay.InvalidValueException;
import dev.inlay.reader.source.Numerals;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Adds the columns of an input's {@code column=value} folders to the rows of its files, in the chosen or preferred
 * types. Where the rows have such a column themselves, the folder fills only its nulls, so that no value is dropped.
 */
public final class PartitionColumns {
    private final ImportOptions options;
    private final boolean isEmpty;
    private final Schema schema;

    /** @param rows the columns that the files hold */
    public PartitionColumns(Input input, Schema rows, ImportOptions options) {
        this.options = options;
        isEmpty = input.partitions().fields().isEmpty();
        List<Field> fields = new ArrayList<>(rows.fields());
        for (Field column : input.partitions().fields()) {
            if (fields.stream().noneMatch(own -> own.name().equals(column.name()))) {
                Type usual = options.preferredType(column.name()) instanceof PrimitiveType type ? type : column.type();
                fields.add(column.withType(options.types().getOrDefault(column.name(), usual)));
            }
        }
        schema = isEmpty ? rows : Schema.of(fields).withName(rows.name());
    }

    /** The files' columns, then the folders'. */
    public Schema schema() {
        return schema;
    }

    /** Takes the rows of one file, and passes them on with the values of its folders. */
    public BatchSink addTo(InputPart file, BatchSink sink) {
        if (isEmpty) {
            return sink;
        }
        return new BatchSink() {
            @Override
            public void accept(Batch batch) throws IOException {
                sink.accept(addTo(file, batch));
            }

            @Override
            public Delivery prepare(Batch batch) throws IOException {
                return sink.prepare(addTo(file, batch));
            }
        };
    }

    private Batch addTo(InputPart file, Batch batch) {
        List<ColumnVector> vectors = new ArrayList<>();
        for (Field field : schema.fields()) {
            ColumnVector own = vectors.size() < batch.columnCount() ? batch.column(vectors.size()) : null;
            vectors.add(fill(field, own, batch.rowCount(), file));
        }
        return Batch.of(schema, batch.rowCount(), vectors);
    }

    private ColumnVector fill(Field field, @Nullable ColumnVector own, int rows, InputPart file) {
        Object value = file.partition().get(field.name());
        if (own != null && (value == null || own.validity() == null)) {
            return own;
        } else if (value != null && field.type() instanceof PrimitiveType type && type.kind() == Kind.STRING) {
            value = value.toString();
        } else if (value instanceof String digits
                && field.type() instanceof PrimitiveType type
                && (type.isInteger() || type.kind() == Kind.DECIMAL)) {
            value = Objects.<Object>requireNonNullElse(Numerals.parse(digits), digits);
        }
        BatchBuilder batch = new BatchBuilder(Schema.of(field));
        VectorBuilder out = batch.column(0);
        try {
            if (own == null) {
                out.appendRepeated(value, rows);
            }
            for (int row = 0; own != null && row < rows; row++) {
                if (own.isNull(row)) {
                    out.append(value);
                } else {
                    out.appendRows(own, row, row + 1);
                }
            }
        } catch (InvalidValueException e) {
            throw new InvalidValueException(
                    "The folder of " + file.name() + " gives " + field.name() + " the value '" + value
                            + "', which is no " + field.type() + "; "
                            + options.hint("withType", field.name(), "string") + " keeps it",
                    e);
        }
        batch.endRows(rows);
        return batch.build().column(0);
    }
}
