package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.files;
import static dev.inlay.dataset.Fixtures.keys;
import static dev.inlay.dataset.Fixtures.leftovers;
import static dev.inlay.dataset.Fixtures.putFile;
import static dev.inlay.dataset.Fixtures.putId;
import static dev.inlay.dataset.Fixtures.putText;
import static dev.inlay.dataset.Fixtures.read;
import static dev.inlay.dataset.Fixtures.row;
import static dev.inlay.dataset.Fixtures.schema;
import static dev.inlay.dataset.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.inlay.MemoryBudget;
import dev.inlay.SchemaException;
import dev.inlay.io.CommitConflictException;
import dev.inlay.io.Storage;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.writer.RowWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An append leaves one type for each column, in all files. */
class AppendTypesTest {
    private static final LocalDate DAY = LocalDate.of(2024, 3, 25);
    private static final Type CENTS = Type.decimal(18, 2);
    private static final Type LOCAL = Type.localTimestamp(TimeUnit.MICROS);

    private final Storage storage = Storage.inMemory();
    private final DatasetWriter append = DatasetWriter.to(storage).mode(SaveMode.APPEND);

    private static void add(DatasetWriter writer, Type type, Object value) throws IOException {
        write(writer, Schema.of(Field.optional("v", type)), List.of(row(value)));
    }

    private List<Object> values() throws IOException {
        return read(storage).stream().map(row -> row.get(0)).toList();
    }

    /** The one type that all files have for their first column. */
    private Type storedType() throws IOException {
        Set<Type> types = new HashSet<>();
        for (DataFile file : files(storage)) {
            types.add(file.metadata().schema().field(0).type());
        }
        assertThat(types).hasSize(1);
        assertThat(leftovers(storage)).isEmpty();
        return types.iterator().next();
    }

    static Stream<Arguments> fitting() {
        Instant second = Instant.ofEpochSecond(7);
        return Stream.of(
                arguments(Type.int32(), 1, Type.int64(), 5L, 5),
                arguments(Type.int64(), 1L, CENTS, new BigDecimal("5.00"), 5L),
                arguments(Type.int64(), 1L, Type.float64(), 5.0, 5L),
                arguments(CENTS, new BigDecimal("1.00"), Type.float64(), 0.1, new BigDecimal("0.10")),
                arguments(Type.float64(), 1.0, CENTS, new BigDecimal("0.10"), 0.1),
                arguments(Type.date(), DAY, LOCAL, DAY.atStartOfDay(), DAY),
                arguments(LOCAL, DAY.atTime(1, 2), Type.date(), DAY, DAY.atStartOfDay()),
                arguments(Type.date(), DAY, Type.string(), "2024-03-26", DAY.plusDays(1)),
                arguments(Type.timestamp(TimeUnit.MILLIS), second, Type.timestamp(TimeUnit.NANOS), second, second),
                arguments(Type.list(Type.int32()), List.of(1), Type.list(Type.int64()), List.of(2L), List.of(2)),
                arguments(Type.list(Type.int32()), List.of(1), Type.string(), null, null));
    }

    @ParameterizedTest
    @MethodSource("fitting")
    void valuesThatFitTakeTheDatasetsType(Type old, Object first, Type given, Object value, Object stored)
            throws IOException {
        add(append, old, first);
        String original = files(storage).get(0).key();
        add(append, given, value);
        add(append.widen(), given, value);

        assertThat(storedType()).isEqualTo(old);
        assertThat(values()).containsExactlyInAnyOrder(first, stored, stored);
        assertThat(keys(storage)).contains(original);
    }

    static Stream<Arguments> misfitting() {
        BigDecimal price = new BigDecimal("5.50");
        return Stream.of(
                arguments(Type.int64(), 5L, CENTS, price, Type.decimal(21, 2), new BigDecimal("5.00"), price),
                arguments(Type.int32(), 5, Type.int64(), 1L << 40, Type.int64(), 5L, 1L << 40),
                arguments(Type.int64(), 5L, Type.float64(), 0.5, Type.float64(), 5.0, 0.5),
                arguments(Type.float32(), 0.5f, Type.float64(), 0.1, Type.float64(), 0.5, 0.1),
                arguments(CENTS, price, Type.float64(), 0.125, Type.float64(), 5.5, 0.125),
                arguments(Type.date(), DAY, LOCAL, DAY.atTime(1, 2), LOCAL, DAY.atStartOfDay(), DAY.atTime(1, 2)),
                arguments(Type.int64(), 5L, Type.string(), "007", Type.string(), "5", "007"),
                arguments(Type.json(), "1", Type.string(), "a b", Type.string(), "1", "a b"),
                arguments(Type.string(), "a", Type.int64(), 5L, Type.string(), "a", "5"),
                arguments(
                        Type.map(Type.string(), Type.int32()),
                        Map.of("a", 1),
                        Type.map(Type.string(), Type.float64()),
                        Map.of("b", 1.5),
                        Type.map(Type.string(), Type.float64()),
                        Map.of("a", 1.0),
                        Map.of("b", 1.5)));
    }

    @ParameterizedTest
    @MethodSource("misfitting")
    void otherValuesAreRefusedUnlessTheOldFilesAreWidened(
            Type old, Object first, Type given, Object value, Type wider, Object firstAfter, Object stored)
            throws IOException {
        add(append, old, first);
        List<String> before = keys(storage);
        assertThatThrownBy(() -> add(append, given, value))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("Column 'v", "DatasetWriter.widen()");
        assertThat(keys(storage)).isEqualTo(before);

        add(append.widen(), given, value);
        assertThat(storedType()).isEqualTo(wider);
        assertThat(values()).containsExactlyInAnyOrder(firstAfter, stored);
    }

    @Test
    void widenedRowsKeepTheirOrder() throws IOException {
        List<Long> ids = Fixtures.range(0, 12);
        write(
                append.maxRowsPerFile(1),
                schema("required int32 v;"),
                ids.stream().map(Fixtures::row).toList());
        add(append.widen(), Type.int64(), Long.MAX_VALUE);

        assertThat(values()).startsWith(ids.toArray()).endsWith(Long.MAX_VALUE);
    }

    @Test
    void wideningNeverRoundsAValueOldOrNew() throws IOException {
        add(append, Type.int64(), (1L << 53) + 1);
        List<String> before = keys(storage);

        assertThatThrownBy(() -> add(append.widen(), Type.float64(), 0.5))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("9007199254740993");
        assertThatThrownBy(() -> add(append.widen(), Type.bool(), true)).hasMessageContaining("no type holds both");
        assertThat(keys(storage)).isEqualTo(before);
    }

    @Test
    void aMisfitAfterManyRowsWidensOnlyItsOwnColumn() throws IOException {
        write(append, schema("required int32 a; required int32 b;"), List.of(row(-1, -1)));
        List<List<Object>> rows = new ArrayList<>();
        for (long i = 0; i < 300_000; i++) {
            rows.add(row(i, i == 299_999 ? Long.MAX_VALUE : i));
        }
        WriteOptions small = WriteOptions.defaults().withMemoryBudget(MemoryBudget.ofBytes(8 << 20));
        write(
                DatasetWriter.to(storage, small).mode(SaveMode.APPEND).widen(),
                schema("required int64 a; required int64 b;"),
                rows);

        assertThat(storedType()).isEqualTo(Type.int32());
        assertThat(read(storage)).hasSize(300_001).contains(row(-1, -1L), row(7, 7L), row(299_999, Long.MAX_VALUE));
    }

    @Test
    void aColumnWithoutValuesTakesTheTypeOfItsFirst() throws IOException {
        add(append, Type.string(), null);
        add(append, Type.date(), null);
        assertThat(storedType()).isEqualTo(Type.string());

        add(append, Type.list(Type.string()), List.of());
        add(append, Type.list(Type.int64()), List.of(5L));
        assertThat(storedType()).isEqualTo(Type.list(Type.int64()));
        assertThat(values()).containsExactlyInAnyOrder(null, null, List.of(), List.of(5L));
    }

    @Test
    void aPartitionColumnWithoutValuesDoesToo() throws IOException {
        DatasetWriter byK = append.partitionBy("k");
        write(byK, schema("required int64 id; optional binary k (STRING);"), List.of(row(1L, null)));
        write(byK, schema("required int64 id; optional int64 k;"), List.of(row(2L, 5L)));

        assertThat(read(storage)).containsExactlyInAnyOrder(row(1L, null), row(2L, 5L));
    }

    @Test
    void wideningUnitesFilesThatDifferedBefore() throws IOException {
        putFile(storage, "a", "optional int64 v;", 5L);
        putFile(storage, "b", "optional double v;", 5.5);
        add(append.widen(), Type.int32(), 6);

        assertThat(storedType()).isEqualTo(Type.float64());
        assertThat(values()).containsExactlyInAnyOrder(5.0, 5.5, 6.0);
    }

    @Test
    void aPartitionOverwriteFollowsTheSameRules() throws IOException {
        DatasetWriter writer = Fixtures.byK(storage, SaveMode.OVERWRITE_PARTITIONS);
        Schema doubles = schema("required double v; required int64 k;");
        write(writer, schema("required int32 v; required int32 k;"), List.of(row(1, 1), row(2, 2)));
        write(writer, doubles, List.of(row(3.0, 2L)));
        assertThat(read(storage)).containsExactly(row(1, 1), row(3, 2));

        assertThatThrownBy(() -> write(writer, doubles, List.of(row(3.5, 2L)))).hasMessageContaining("widen()");
        write(writer.widen(), doubles, List.of(row(3.5, 2L)));
        assertThat(storedType()).isEqualTo(Type.float64());
        assertThat(read(storage)).containsExactly(row(1.0, 1), row(3.5, 2));
    }

    @Test
    void newRowsTakeTheDatasetsSpelling() throws IOException {
        putFile(storage, "Month=01/a", "optional group S { optional int32 Qty; }", Map.of("Qty", 1));
        write(
                append.partitionBy("month"),
                schema("optional group s { optional int32 qty; } required int32 month;"),
                List.of(row(Map.of("qty", 2), 2)));

        DataFile added = files(storage).get(1);
        assertThat(added.key()).startsWith("Month=02/");
        assertThat(added.metadata().schema().fields())
                .isEqualTo(schema("optional group S { optional int32 Qty; }").fields());
    }

    private RowWriter begin(DatasetWriter writer, Type type, Object value) throws IOException {
        RowWriter out = writer.rows(Schema.of(Field.optional("v", type)));
        out.write(row(value));
        return out;
    }

    @Test
    void ofTwoFirstAppendsInDifferentTypesOnlyOneLands() throws IOException {
        RowWriter slow = begin(append, Type.int32(), 1);
        add(append, Type.int64(), 2L);

        assertThatThrownBy(slow::commit).isInstanceOf(CommitConflictException.class);
        assertThat(values()).containsExactly(2L);
    }

    @Test
    void aWideningAndAnAppendThatOverlapDoNotBothLand() throws IOException {
        add(append, Type.int32(), 1);
        RowWriter widening = begin(append.widen(), Type.float64(), 1.5);
        add(append, Type.int32(), 2);
        assertThatThrownBy(widening::commit).isInstanceOf(CommitConflictException.class);

        RowWriter narrow = begin(append, Type.int32(), 3);
        add(append.widen(), Type.float64(), 1.5);
        assertThatThrownBy(narrow::commit).isInstanceOf(CommitConflictException.class);
        assertThat(storedType()).isEqualTo(Type.float64());
        assertThat(values()).containsExactlyInAnyOrder(1.0, 2.0, 1.5);
    }

    @Test
    void anAppendLeavesAPartOfZeroBytesAndAnOverwriteRemovesIt() throws IOException {
        putId(storage, "a", 1);
        putText(storage, "b", "");
        write(append, schema("required int64 id;"), List.of(row(2L)));
        assertThat(leftovers(storage)).containsExactly("b");

        write(DatasetWriter.to(storage).mode(SaveMode.OVERWRITE), schema("required int64 id;"), List.of(row(3L)));
        assertThat(leftovers(storage)).isEmpty();
        assertThat(values()).containsExactly(3L);
    }
}
