package dev.inlay.test.interop;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.inlay.reader.BatchReader;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.ListType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Rows in a form that is equal only where every bit is. Whatever a vector holds as a number is a {@code Long} (floats as
 * their raw bits), bytes are a Latin-1 {@code String}, a wide decimal is its unscaled {@code BigInteger}, structs, lists
 * and rows are {@code List}s, and a map is a list of pairs.
 */
record Table(Schema schema, List<?> rows) {
    static Table random(Random random, List<PrimitiveType> primitives, int maxDepth, int rowCount) {
        return random(random, RandomSchema.of(random, primitives, maxDepth), rowCount);
    }

    /** The row's number, and a column of each type. */
    static Table ofEach(Random random, List<PrimitiveType> primitives, int rowCount) {
        List<Field> fields = new ArrayList<>(List.of(Field.required("row", Type.int64())));
        primitives.forEach(type -> fields.add(Field.optional("f" + fields.size(), type)));
        return random(random, Schema.of(fields), rowCount);
    }

    static Table random(Random random, Schema schema, int rowCount) {
        RandomValues values = new RandomValues(random, rowCount);
        List<Supplier<Object>> columns =
                schema.fields().stream().skip(1).map(values::of).toList();
        List<Object> rows = new ArrayList<>();
        for (long number = 0; number < rowCount; number++) {
            List<Object> row = new ArrayList<>(List.of(number));
            columns.forEach(column -> row.add(column.get()));
            rows.add(row);
        }
        return new Table(schema, rows);
    }

    /** Also checks that null slots hold zero or have length 0. */
    static Table read(Scan scan) throws IOException {
        List<Object> rows = new ArrayList<>();
        Type type = new StructType(scan.schema().fields());
        try (BatchReader batches = scan.batches()) {
            for (Batch batch : batches) {
                ColumnVector vector = StructVector.of(batch.columns(), batch.rowCount(), null);
                for (int i = 0; i < batch.rowCount(); i++) {
                    rows.add(value(type, vector, i));
                }
            }
        }
        return new Table(scan.schema(), rows);
    }

    static String bytes(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }

    /** What a list or a map repeats. */
    static Type entry(Type type) {
        return type instanceof ListType list ? list.element().type() : new StructType(type.children());
    }

    StructType type() {
        return new StructType(schema.fields());
    }

    /** Names the first row that differs, where comparing the lists would print them all. */
    void assertRows(List<?> actual, String how) {
        for (int i = 0; i < Math.min(rows.size(), actual.size()); i++) {
            if (!rows.get(i).equals(actual.get(i))) {
                fail("Row %d differs at %s%n%s%n%s", i, difference(rows.get(i), actual.get(i)), how, schema);
            }
        }
        assertThat(actual.size()).as("%s%n%s", how, schema).isEqualTo(rows.size());
    }

    private static String difference(Object expected, Object actual) {
        if (expected instanceof List<?> left && actual instanceof List<?> right && left.size() == right.size()) {
            int i = 0;
            while (Objects.equals(left.get(i), right.get(i))) {
                i++;
            }
            return "[" + i + "]" + difference(left.get(i), right.get(i));
        }
        return String.format(": expected %.200s, but was %.200s", expected, actual);
    }

    private static Object value(Type type, ColumnVector vector, int i) {
        Object value = switch (type.layout()) {
            case BOOLEANS -> ((BooleanVector) vector).get(i);
            case INTS -> (long) ((IntVector) vector).get(i);
            case LONGS -> ((LongVector) vector).get(i);
            case FLOATS -> (long) Float.floatToRawIntBits(((FloatVector) vector).get(i));
            case DOUBLES -> Double.doubleToRawLongBits(((DoubleVector) vector).get(i));
            case BINARIES -> bytes(((BinaryVector) vector).bytes(i));
            case LISTS -> entries(type, (ListVector) vector, i);
            case MAPS -> entries(type, ((MapVector) vector).entries(), i);
            case STRUCTS ->
                IntStream.range(0, type.children().size())
                        .mapToObj(field ->
                                value(type.children().get(field).type(), ((StructVector) vector).field(field), i))
                        .toList();
        };
        if (vector.isNull(i)) {
            if (!isBlank(value)) {
                fail("A null %s holds %s", type, value);
            }
            return null;
        }
        boolean wideDecimal = vector instanceof BinaryVector && ((PrimitiveType) type).kind() == Kind.DECIMAL;
        return wideDecimal ? ((BinaryVector) vector).decimal(i, 0).unscaledValue() : value;
    }

    private static List<?> entries(Type type, ListVector lists, int i) {
        Type entry = entry(type);
        return IntStream.range(lists.start(i), lists.end(i))
                .mapToObj(j -> value(entry, lists.elements(), j))
                .toList();
    }

    private static boolean isBlank(Object value) {
        return value instanceof List<?> parts
                ? parts.stream().allMatch(Table::isBlank)
                : value == null || List.of(false, 0L, "", BigInteger.ZERO).contains(value);
    }
}
