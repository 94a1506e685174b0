package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.putFile;
import static dev.inlay.dataset.Fixtures.putId;
import static dev.inlay.dataset.Fixtures.putText;
import static dev.inlay.dataset.Fixtures.read;
import static dev.inlay.dataset.Fixtures.row;
import static dev.inlay.dataset.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.io.Storage;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.ScanSplit;
import dev.inlay.schema.Field;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Folders whose files came from several programs, or from one that changed its mind. */
class MixedFilesTest {
    private static final String ID = "required int64 id;";

    private final Storage storage = Storage.inMemory();

    /** The ids that match, which are the same without pruning. */
    private List<Long> matching(String filter) throws IOException {
        try (Dataset pruned = Dataset.open(storage);
                Dataset whole = Dataset.open(storage, ReadOptions.defaults().withPruning(false))) {
            List<Long> ids = ids(pruned.scan().where(filter));
            assertThat(ids(whole.scan().where(filter))).as(filter).isEqualTo(ids);
            return ids;
        }
    }

    private List<String> columns() throws IOException {
        try (Dataset dataset = Dataset.open(storage)) {
            return dataset.schema().fields().stream().map(Field::name).toList();
        }
    }

    @Test
    void aNullTypedColumnMergesWithAnyTypeAtAnyDepth() throws IOException {
        String list = "optional group l (LIST) { repeated group list { optional %s } }";
        putFile(
                storage,
                "a",
                ID + "optional int32 s (UNKNOWN); optional int32 m (UNKNOWN);"
                        + list.formatted("int32 element (UNKNOWN);"),
                1L,
                null,
                null,
                Arrays.asList(null, null));
        putFile(
                storage,
                "b",
                ID + "required group s { required int64 w; }"
                        + "optional group m (MAP) { repeated group key_value { required int32 key; required int32 value; } }"
                        + list.formatted("group element { required int32 x; }"),
                2L,
                Map.of("w", 7L),
                Map.of(1, 2),
                List.of(Map.of("x", 3)));

        assertThat(read(storage))
                .containsExactly(
                        row(1L, null, null, Arrays.asList(null, null)),
                        row(2L, Map.of("w", 7L), Map.of(1, 2), List.of(Map.of("x", 3))));
        assertThat(matching("s.w IS NULL")).containsExactly(1L);
        assertThat(matching("s.w > 5")).containsExactly(2L);
        assertThat(matching("m IS NULL AND l IS NOT NULL")).containsExactly(1L);
    }

    @Test
    void integersBesideDoublesReadAsDoublesWhileEachIsExact() throws IOException {
        putFile(storage, "a", ID + "optional int64 n;", 1L, 8L);
        putFile(storage, "b", ID + "optional double n;", 2L, 8.5);
        putFile(storage, "c", ID + "optional int64 n;", 3L, 1L << 53);
        putFile(storage, "d", ID + "optional int64 n;", 4L, Long.MIN_VALUE);
        assertThat(read(storage)).containsExactly(row(1L, 8.0), row(2L, 8.5), row(3L, 0x1p53), row(4L, -0x1p63));

        putFile(storage, "e", ID + "optional int64 n;", 5L, (1L << 53) + 1);
        assertThatThrownBy(() -> read(storage))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("9007199254740993");
        assertThat(matching("n = 8")).containsExactly(1L);
        assertThat(matching("n > 8.25 AND n < 9")).containsExactly(2L);
        assertThat(matching("n = 9007199254740993")).containsExactly(5L);
        assertThat(matching("n = 9007199254740992")).containsExactly(3L);
        assertThat(matching("NOT (n IN (8, 9007199254740993) OR n < 0)")).containsExactly(2L, 3L);
        assertThat(matching("n < 'NaN'")).hasSize(5);
    }

    @Test
    void aPartOfZeroBytesHoldsNoRows() throws IOException {
        putId(storage, "a", 1);
        putText(storage, "b", "");

        assertThat(ids(storage)).containsExactly(1L);
        try (Dataset merged = Dataset.open(storage);
                Dataset declared = Dataset.open(FileSet.of(storage), ReadOptions.defaults(), schema(ID))) {
            assertThat(declared.scan().count()).isEqualTo(1);
            assertThat(merged.emptyFiles()).containsExactly(storage.name("b")).isEqualTo(declared.emptyFiles());
        }
    }

    @Test
    void namesThatDifferInCaseAreOneColumn() throws IOException {
        putFile(
                storage,
                "Day=1/a",
                ID + "optional int32 Qty; optional group S { optional int32 X; }",
                1L,
                5,
                Map.of("X", 1));
        putFile(
                storage,
                "day=2/b",
                ID + "optional int64 qty; optional group s { optional int32 x; }",
                2L,
                6L,
                Map.of("x", 2));

        assertThat(columns()).containsExactly("id", "Qty", "S", "Day");
        assertThat(read(storage)).containsExactly(row(1L, 5L, Map.of("X", 1), 1), row(2L, 6L, Map.of("X", 2), 2));
        assertThat(matching("qty > 0 AND s.x > 0 AND day > 0")).containsExactly(1L, 2L);
    }

    @Test
    void theyStayApartIfOneFileHasBoth() throws IOException {
        putFile(storage, "a", ID + "optional int32 Qty;", 1L, 5);
        putFile(storage, "b", ID + "optional int32 Qty; optional int32 qty;", 2L, 6, 7);
        putFile(storage, "c", ID + "optional int32 qty;", 3L, 8);

        assertThat(read(storage)).containsExactly(row(1L, 5, null), row(2L, 6, 7), row(3L, null, 8));
    }

    private void putMonths() throws IOException {
        putId(storage, "month=01/a", 1);
        putId(storage, "month=02/a", 2);
        putId(storage, "month=10/a", 10);
        putId(storage, "month=__HIVE_DEFAULT_PARTITION__/a", 99);
    }

    @Test
    void aNumberComparesAsOneWithFoldersOfWholeNumbers() throws IOException {
        putMonths();

        assertThat(read(storage).get(0)).isEqualTo(row(1L, "01"));
        assertThat(matching("month = 1")).containsExactly(1L);
        assertThat(matching("month != 1")).containsExactly(2L, 10L);
        assertThat(matching("month > 1.5")).containsExactly(2L, 10L);
        assertThat(matching("month NOT IN (2, 3)")).containsExactly(1L, 10L);
        assertThat(matching("month BETWEEN 2 AND 10")).containsExactly(2L, 10L);
        assertThat(matching("month >= '2'")).containsExactly(2L, 10L);
        assertThat(matching("month = '01' OR month LIKE '1%'")).containsExactly(1L, 10L);
        try (Dataset dataset = Dataset.open(storage)) {
            List<ScanSplit> splits = dataset.scan().where("month >= '3'").splits();
            assertThat(splits).hasSize(1);
            assertThat(ids(splits.get(0).scan(name -> storage.open("month=10/a"), ReadOptions.defaults())))
                    .containsExactly(10L);
            assertThat(ids(dataset.scan()
                            .as(schema(ID + "optional binary MONTH (STRING);"))
                            .where("MONTH < 2")))
                    .containsExactly(1L);
        }

        putId(storage, "month=all/a", 0);
        assertThatThrownBy(() -> matching("month = 1")).isInstanceOf(SchemaException.class);
    }

    @Test
    void textOfSeveralLengthsKeepsTheOrderOfText() throws IOException {
        Fixtures.byK(storage, SaveMode.APPEND).writeAll(Fixtures.Row.class, Fixtures.rows(0, 2, "10", "007"));

        assertThat(matching("k < '2'")).containsExactly(1L, 0L);
        assertThat(matching("k < 8")).containsExactly(1L);
    }

    @Test
    void numbersPruneTheListingOfAnExplicitSchema() throws IOException {
        putMonths();
        putText(storage, "month=11/a", "not Parquet");
        try (Dataset dataset = Dataset.open(
                FileSet.of(storage), ReadOptions.defaults(), schema(ID + "optional binary month (STRING);"))) {
            assertThat(ids(dataset.scan().where("month BETWEEN 2 AND 10"))).containsExactly(2L, 10L);
            assertThat(ids(dataset.scan().where("month <= '02'"))).containsExactly(1L, 2L);
            assertThatThrownBy(() -> dataset.scan().where("month >= '2'").count())
                    .hasMessageContaining("leave out the quotes");

            putId(storage, "month=all/a", 0);
            assertThatThrownBy(() -> dataset.scan().where("month = 1").count()).hasMessageContaining("'all'");
        }
    }
}
