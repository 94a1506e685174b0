package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.files;
import static dev.inlay.dataset.Fixtures.keys;
import static dev.inlay.dataset.Fixtures.putFile;
import static dev.inlay.dataset.Fixtures.putId;
import static dev.inlay.dataset.Fixtures.read;
import static dev.inlay.dataset.Fixtures.rows;
import static dev.inlay.dataset.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.UnsupportedFeatureException;
import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.Storage;
import dev.inlay.schema.Schema;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The buckets of Spark's tables. */
class BucketsTest {
    private static final String READ_BY_SPARK_AS_BUCKET = ".*_(\\d+)(?:\\..*)?$";
    private static final Schema ABC = schema("optional int64 a; optional int64 b; optional int64 c;");

    private final Storage storage = Storage.inMemory();

    private static String name(int load, int bucket) {
        return "part-00000-0b5c1e" + load + "-4f6a_0000" + bucket + ".c000.snappy.parquet";
    }

    private List<String> buckets() throws IOException {
        return files(storage).stream()
                .map(file -> file.key().replaceAll("part" + READ_BY_SPARK_AS_BUCKET, "$1"))
                .toList();
    }

    @Test
    void filesMergeWithinTheirPartitionAndBucketAgainAndAgain() throws IOException {
        for (int load = 0; load < 4; load++) {
            putId(storage, "k=a/" + name(load, 0), load);
            putId(storage, "k=a/" + name(load, 3), 10 + load);
            putId(storage, "k=b/" + name(load, 3), 20 + load);
            Compaction.of(storage).run();
            assertThat(buckets()).containsExactly("k=a/00000", "k=a/00003", "k=b/00003");
        }
        assertThat(read(storage))
                .extracting(row -> row.get(0))
                .containsExactly(0L, 1L, 2L, 3L, 10L, 11L, 12L, 13L, 20L, 21L, 22L, 23L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "00000#_0",
                "data_#.parquet",
                "sales_2024#.parquet",
                "part-sales_20240#.parquet",
                "part.#.parquet"
            })
    void otherProgramsNumbersAreNoBuckets(String pattern) throws IOException {
        putId(storage, pattern.replace('#', '1'), 1);
        putId(storage, pattern.replace('#', '2'), 2);
        Compaction.of(storage).run();
        assertThat(files(storage)).hasSize(1);
        DatasetWriter.to(storage).mode(SaveMode.APPEND).writeAll(Row.class, rows(3, 4, "a"));
        assertThat(files(storage)).hasSize(2).noneMatch(file -> file.key().matches(READ_BY_SPARK_AS_BUCKET));
    }

    @Test
    void filesThatHiveKnowsByTheirBeginningStay() throws IOException {
        putId(storage, "00001_0_" + name(0, 1), 1);
        putId(storage, "00001_0_" + name(1, 1), 2);
        CompactionPlan done = Compaction.of(storage).run();
        assertThat(done.isEmpty()).isTrue();
        assertThat(done.notes()).hasSize(2).allMatch(note -> note.contains("Hive"));
    }

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "OVERWRITE_PARTITIONS"})
    void rowsWithoutABucketAreRefusedAlsoAfterACompaction(SaveMode mode) throws IOException {
        putId(storage, "k=a/" + name(0, 1), 1);
        putId(storage, "k=a/" + name(1, 1), 2);
        for (int round = 0; round < 2; round++) {
            List<String> before = keys(storage);
            assertThatThrownBy(() -> byK(storage, mode).writeAll(Row.class, rows(3, 5, "a", "b")))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("bucket of a Spark table");
            assertThat(keys(storage)).isEqualTo(before);
            Compaction.of(storage).run();
        }
    }

    @Test
    void aBucketWithOneFileIsInTheTablesOrderWhateverThatIs() throws IOException {
        Random random = new Random(5);
        int single = 0;
        int split = 0;
        for (int table = 0; table < 60; table++) {
            Storage bucket = Storage.inMemory();
            Comparator<List<Object>> order = randomOrder(random);
            List<List<Object>> all = new ArrayList<>();
            for (int load = 0; load < 5; load++) {
                List<List<Object>> rows = randomRows(random);
                rows.sort(order);
                all.addAll(rows);
                putFile(bucket, name(load, 0), WriteOptions.defaults(), ABC, rows);
                if (load % 2 == 0) {
                    Compaction compaction = Compaction.of(bucket);
                    (random.nextInt(6) == 0 ? compaction.sortBy("b") : compaction).run();
                    assertThat(compaction.plan().isEmpty()).isTrue();
                    assertThat(read(bucket)).containsExactlyInAnyOrderElementsOf(all);
                    if (files(bucket).size() == 1) {
                        assertThat(read(bucket)).isSortedAccordingTo(order);
                        single += load > 0 ? 1 : 0;
                    } else {
                        assertThat(files(bucket)).hasSize(2);
                        split++;
                    }
                }
            }
        }
        assertThat(single).isGreaterThan(split);
        assertThat(split).isPositive();
    }

    private static Comparator<List<Object>> randomOrder(Random random) {
        List<Integer> columns = new ArrayList<>(List.of(0, 1, 2));
        Collections.shuffle(columns, random);
        return columns.subList(0, random.nextInt(1, 4)).stream()
                .map(column -> Comparator.comparing(
                        (List<Object> row) -> (Long) row.get(column), Comparator.nullsFirst(Long::compare)))
                .reduce(Comparator::thenComparing)
                .orElseThrow();
    }

    private static List<List<Object>> randomRows(Random random) {
        List<List<Object>> rows = new ArrayList<>();
        for (int left = random.nextInt(1, random.nextBoolean() ? 4 : 40); left > 0; left--) {
            rows.add(random.longs(3, 0, 5)
                    .<Object>mapToObj(value -> value == 0 ? null : (Object) value)
                    .toList());
        }
        return rows;
    }
}
