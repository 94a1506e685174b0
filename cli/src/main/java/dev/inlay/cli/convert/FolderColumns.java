package dev.inlay.cli.convert;

import static java.util.Objects.requireNonNull;

import dev.inlay.InvalidValueException;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.reader.source.Numerals;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Text or Avro rows with the columns that their {@code column=value} folders give. Where the rows have such a column
 * themselves, the folder fills only its nulls, so that no value of a file is dropped.
 */
final class FolderColumns implements Source {
    private final Source source;
    private final List<Field> columns;

    FolderColumns(Source source, List<Field> columns) {
        this.source = source;
        this.columns = columns;
    }

    /** The folders' columns in the types that the user chose, or that the dataset to add to has. */
    static List<Field> typed(Schema inferred, Declarations declarations) {
        List<Field> fields = new ArrayList<>();
        for (Field field : inferred.fields()) {
            Type chosen = declarations.typeOf(field.name());
            Type type = chosen != null ? chosen : declarations.existingType(field.name());
            fields.add(type == null ? field : field.withType(type));
        }
        return fields;
    }

    @Override
    public Schema schema() {
        List<Field> fields = new ArrayList<>(source.schema().fields());
        for (Field column : columns) {
            if (fields.stream().noneMatch(own -> own.name().equals(column.name()))) {
                fields.add(column);
            }
        }
        return Schema.of(fields).withName(source.schema().name());
    }

    @Override
    public void writeTo(Sink sink) throws IOException {
        Schema schema = schema();
        source.writeTo(new Sink() {
            private @Nullable Input input;

            @Override
            public void begin(Input next) {
                input = next;
            }

            @Override
            public void write(Batch batch) throws IOException {
                List<ColumnVector> vectors = new ArrayList<>();
                for (Field field : schema.fields()) {
                    ColumnVector own = vectors.size() < batch.columnCount() ? batch.column(vectors.size()) : null;
                    vectors.add(fill(field, own, batch.rowCount(), requireNonNull(input)));
                }
                sink.write(Batch.of(schema, batch.rowCount(), vectors));
            }
        });
    }

    private static ColumnVector fill(Field field, @Nullable ColumnVector own, int rows, Input input) {
        Object value = input.folderValue(field.name());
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
            throw new CommandException(
                    "The folder of " + input.name() + " gives " + field.name() + " the value '" + value
                            + "', which is no " + field.type() + "; --type " + field.name() + "=string keeps it",
                    e);
        }
        batch.endRows(rows);
        return batch.build().column(0);
    }

    @Override
    public void widen(Misfit misfit) throws IOException {
        source.widen(misfit);
    }

    @Override
    public List<String> notes() {
        return source.notes();
    }
}
