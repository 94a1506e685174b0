package dev.inlay.writer;

import static dev.inlay.schema.PhysicalType.BYTE_ARRAY;
import static dev.inlay.schema.PhysicalType.FIXED_LEN_BYTE_ARRAY;
import static dev.inlay.writer.Written.DEFAULTS;
import static dev.inlay.writer.Written.column;
import static dev.inlay.writer.Written.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.LogicalType.Simple;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.LongVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What a footer declares is true of the rows: their order, and the meaning of their types. */
class DeclarationsTest {
    private static Batch rows(Type type, Object... values) {
        BatchBuilder builder = new BatchBuilder(Schema.of(Field.optional("c", type)));
        Arrays.stream(values).forEach(value -> builder.appendRow(Collections.singletonList(value)));
        return builder.build();
    }

    /** The two values are accepted in this order only, within a batch and across two, and reversed when descending. */
    private static void assertOrdered(Type type, String key, Object less, Object greater) throws IOException {
        WriteOptions up = DEFAULTS.withSortOrder(SortKey.ascending(key));
        WriteOptions down = DEFAULTS.withSortOrder(SortKey.descending(key).withNullsFirst());
        Written.of(up, rows(type, less, less, greater), rows(type, greater));
        Written.of(down, rows(type, greater), rows(type, less, less));
        assertThatThrownBy(() -> Written.of(up, rows(type, less, greater, less)))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("row 2 of the file");
        assertThatThrownBy(() -> Written.of(up, rows(type, greater), rows(type, less)))
                .hasMessageContaining("row 1 of the file");
        assertThatThrownBy(() -> Written.of(down, rows(type, less, greater))).hasMessageContaining("sort order");
    }

    @Test
    void aDeclaredOrderIsCheckedInEachTypesOwnOrder() throws IOException {
        assertOrdered(Type.int32(), "c", -1, 1);
        assertOrdered(Type.integer(32, false), "c", 1, 4_000_000_000L);
        assertOrdered(Type.integer(64, false), "c", 1, BigInteger.ONE.shiftLeft(63));
        assertOrdered(Type.float32(), "c", Float.POSITIVE_INFINITY, Float.NaN);
        assertOrdered(Type.float64(), "c", -2.0, -1.0);
        assertOrdered(Type.string(), "c", "\uFFFD", "\uD83D\uDE00");
        assertOrdered(Type.decimal(30, 2), "c", new BigDecimal("-300"), new BigDecimal("0.01"));
        assertOrdered(Type.bool(), "c", false, true);
        assertOrdered(Type.int64(), "c", Long.MAX_VALUE, null);
        assertOrdered(Type.struct(Field.required("x", Type.int64())), "c.x", Map.of("x", 5L), null);
        Written.of(DEFAULTS.withSortOrder(SortKey.ascending("c")), rows(Type.float64(), 0.0, -0.0, 0.0));
    }

    @Test
    void laterKeysDecideOnlyTies() throws IOException {
        Schema schema = Schema.of(Field.required("a", Type.int64()), Field.required("b", Type.int64()));
        WriteOptions sorted = DEFAULTS.withSortOrder(SortKey.ascending("a"), SortKey.descending("b"));
        Batch batch = Batch.of(schema, LongVector.of(1, 1, 2), LongVector.of(5, 4, 9));
        assertThat(Written.of(sorted, batch).metadata.rowGroups().get(0).sortingColumns())
                .hasSize(2);
        assertThatThrownBy(() -> Written.of(sorted, batch, Batch.of(schema, LongVector.of(2), LongVector.of(10))))
                .hasMessageContaining("Column 'b', row 3");
    }

    @Test
    void aBatchOutOfOrderLeavesTheWriterUsable() throws IOException {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        Batch first = longs(LongStream.of(1, 5));
        try (BatchWriter out = ParquetWriter.to(stream, DEFAULTS.withSortOrder(SortKey.ascending("c")))
                .batches(first.schema())) {
            out.write(first);
            assertThatThrownBy(() -> out.write(longs(LongStream.of(9, 8)))).isInstanceOf(InvalidValueException.class);
            out.write(longs(LongStream.of(6)));
            out.commit();
        }
        assertThat(new Written(stream.toByteArray()).rows()).isEqualTo(Written.rows(longs(LongStream.of(1, 5, 6))));
    }

    @Test
    void textOfAFixedLengthIsStoredAsAByteArray() throws IOException {
        for (Simple logical : List.of(Simple.STRING, Simple.ENUM, Simple.JSON, Simple.BSON)) {
            Batch batch =
                    column(new PrimitiveType(FIXED_LEN_BYTE_ARRAY, 2, logical), BinaryVector.ofStrings("12", null));
            Written file = Written.of(DEFAULTS, batch);
            assertThat(file.chunk().column().type()).isEqualTo(PrimitiveType.of(BYTE_ARRAY, logical));
            assertThat(file.chunk().statistics().nullCount()).isOne();
        }
    }

    @Test
    void aBatchOfAnotherMeaningIsRefusedAlthoughItIsStoredAlike() throws IOException {
        Type mercator = PrimitiveType.of(BYTE_ARRAY, new LogicalType.Geometry("EPSG:3857"));
        assertRefused(mercator, PrimitiveType.of(BYTE_ARRAY, new LogicalType.Geometry(null)), "geometry(EPSG:3857)");
        assertRefused(
                mercator, PrimitiveType.of(BYTE_ARRAY, new LogicalType.Geography("EPSG:3857", null)), "geography");
        assertRefused(mercator, PrimitiveType.of(BYTE_ARRAY, Simple.BSON), "bson");
        assertRefused(mercator, Type.binary(), "binary");
        Type utc = PrimitiveType.of(PhysicalType.INT64, new LogicalType.Time(TimeUnit.MICROS, true));
        assertRefused(Type.time(TimeUnit.MICROS), utc, "in UTC");
    }

    private static void assertRefused(Type declared, Type given, String named) throws IOException {
        BatchWriter out = ParquetWriter.to(OutputStream.nullOutputStream())
                .batches(rows(declared).schema());
        assertThatThrownBy(() -> out.write(rows(given, (Object) null)))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining(named);
        out.abort();
    }

    @Test
    void aRefusalNamesTheClassThatTheCallerGave() {
        for (Type type : List.of(Type.string(), Type.date(), Type.bool(), Type.list(Type.int32()))) {
            for (Object value : List.of(7L, 7, (short) 7, 'x', BigInteger.TEN)) {
                assertThatThrownBy(() -> rows(type, value))
                        .hasMessageEndingWith("the " + value.getClass().getSimpleName() + " " + value);
            }
            BatchBuilder builder = new BatchBuilder(rows(type).schema());
            assertThatThrownBy(() -> builder.column(0).appendLong(7)).hasMessageEndingWith("the long 7");
        }
    }
}
