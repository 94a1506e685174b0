package dev.inlay.jdbc;

import static java.util.Objects.requireNonNull;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Names;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.VectorBuilder;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query, from {@link Jdbc#source}. It belongs to one thread.
 *
 * <p>Every column is optional, since drivers call a column of an outer join required if it is so in its table.
 */
public final class JdbcSource implements BatchSource {
    private final SqlResult result;
    private final List<Field> chosen;
    private final List<String> notes = new ArrayList<>();
    private @Nullable Schema schema;

    JdbcSource(SqlResult result, List<Field> chosen) {
        this.result = result;
        this.chosen = chosen;
    }

    /**
     * These rows with another type for one column. Any column can be text; under any other type, a value that would
     * change is refused.
     */
    public JdbcSource withType(String column, Type type) {
        Field choice = Field.optional(requireNonNull(column, "column"), requireNonNull(type, "type"));
        return new JdbcSource(
                result, Stream.concat(chosen.stream(), Stream.of(choice)).toList());
    }

    @Override
    public Schema schema() throws IOException {
        try {
            return schema != null ? schema : describe(result.columns());
        } catch (SQLException e) {
            throw new IOException("The query failed: " + e.getMessage(), e);
        }
    }

    private Schema describe(List<SqlColumn> columns) {
        List<String> names =
                Names.distinct(columns.stream().map(SqlColumn::label).toList());
        Schema named = Schema.of(
                names.stream().map(name -> Field.optional(name, Type.string())).toList());
        @Nullable Type[] types = new Type[names.size()];
        chosen.forEach(choice -> types[named.indexOf(choice.name())] = choice.type());

        notes.clear();
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < types.length; i++) {
            String name = names.get(i);
            if (!name.equals(columns.get(i).label())) {
                notes.add("Column " + (i + 1) + " is named '" + name + "', because its label is empty or repeated");
            }
            Type type = types[i];
            fields.add(Field.optional(
                    name, type != null ? type : defaultType(name, columns.get(i).type())));
        }
        schema = Schema.of(fields);
        return schema;
    }

    private Type defaultType(String column, SqlType from) {
        Type type = from.parquetType();
        if (type == null) {
            throw new SchemaException(
                    "Column '" + column + "' is " + from + ", for which no Parquet type is known. Cast it"
                            + " in the query, or take the driver's text with " + asText(column));
        }
        if (from.note() != null) {
            notes.add("Column '" + column + "' " + from.note());
        }
        return type;
    }

    @Override
    public List<String> notes() {
        return List.copyOf(notes);
    }

    @Override
    public void forEachBatch(BatchSink sink) throws IOException {
        try {
            result.read((rows, columns) -> copy(rows, columns, schema != null ? schema : describe(columns), sink));
        } catch (SQLException e) {
            throw new IOException("The query failed: " + e.getMessage(), e);
        }
    }

    /** The columns are those of the result itself, so a type that changed since the schema was given loses nothing. */
    private void copy(ResultSet rows, List<SqlColumn> columns, Schema given, BatchSink sink)
            throws SQLException, IOException {
        List<String> names = given.fields().stream().map(Field::name).toList();
        if (!Names.distinct(columns.stream().map(SqlColumn::label).toList()).equals(names)) {
            throw new SchemaException("The query no longer has the columns " + names + "; make a new source of it");
        }
        BatchBuilder batch = new BatchBuilder(given);
        ValueReader[] readers = new ValueReader[names.size()];
        VectorBuilder[] builders = new VectorBuilder[names.size()];
        for (int i = 0; i < readers.length; i++) {
            readers[i] = ValueReaders.of(columns.get(i).type(), given.field(i).type());
            builders[i] = batch.column(i);
        }
        for (long row = 1; rows.next(); row++) {
            for (int i = 0; i < readers.length; i++) {
                try {
                    readers[i].read(rows, i + 1, builders[i]);
                } catch (InvalidValueException e) {
                    throw refusal(row, names.get(i), e.getMessage(), e);
                } catch (SQLDataException | DateTimeException | ArithmeticException e) {
                    throw refusal(row, names.get(i), "Column '" + names.get(i) + "': " + e.getMessage(), e);
                } catch (SQLException e) {
                    throw new IOException("Row " + row + ": Column '" + names.get(i) + "': " + e.getMessage(), e);
                }
            }
            batch.endRow();
            if (row == StreamedQuery.FIRST_FETCH_ROWS || batch.isFull()) {
                result.sawRowsOf(rows, batch.byteCount() / batch.rowCount());
            }
            if (batch.isFull()) {
                sink.accept(batch.build());
                batch.clear();
            }
        }
        if (batch.rowCount() > 0) {
            sink.accept(batch.build());
        }
    }

    private static InvalidValueException refusal(long row, String column, @Nullable String problem, Exception cause) {
        return new InvalidValueException(
                "Row " + row + ": " + problem + ". Change the value in the query, or give the column a type that holds"
                        + " it, as in " + asText(column),
                cause);
    }

    private static String asText(String column) {
        return "withType(\"" + column + "\", Type.string())";
    }
}
