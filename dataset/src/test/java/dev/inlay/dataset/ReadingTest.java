package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.putFile;
import static dev.inlay.dataset.Fixtures.putId;
import static dev.inlay.dataset.Fixtures.putText;
import static dev.inlay.dataset.Fixtures.range;
import static dev.inlay.dataset.Fixtures.read;
import static dev.inlay.dataset.Fixtures.row;
import static dev.inlay.dataset.Fixtures.rows;
import static dev.inlay.dataset.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.InvalidValueException;
import dev.inlay.MemoryBudget;
import dev.inlay.SchemaException;
import dev.inlay.UnsupportedFeatureException;
import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.FileChangedException;
import dev.inlay.io.Storage;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadingTest {
    private final Storage storage = Storage.inMemory();

    @TempDir
    Path folder;

    private Type typeOf(String... values) throws IOException {
        Storage fresh = Storage.inMemory();
        for (String value : values) {
            putId(fresh, "k=" + value + "/f", 1);
        }
        return Dataset.open(fresh).schema().field("k").type();
    }

    @Test
    void aPartitionIsAnIntegerOrADateOnlyIfEveryValuePrintsBack() throws IOException {
        assertThat(typeOf("7", "-1", "__HIVE_DEFAULT_PARTITION__")).isEqualTo(Type.int32());
        assertThat(typeOf("7", "3000000000")).isEqualTo(Type.int64());
        assertThat(typeOf("2024-02-29", "1969-12-31")).isEqualTo(Type.date());
        for (String odd : List.of("007", "+7", "-0", "7.0", "1e3", "1e999999999", "", "9223372036854775808", "٧")) {
            assertThat(typeOf("7", odd)).as(odd).isEqualTo(Type.string());
        }
        assertThat(typeOf("2024-02-29", "2023-02-29")).isEqualTo(Type.string());
        assertThat(typeOf("__HIVE_DEFAULT_PARTITION__")).isEqualTo(Type.string());
    }

    @ParameterizedTest
    @CsvSource({
        "a+b,a+b",
        "a%20b,a b",
        "x%2Fy%3dz,x/y=z",
        "x=y,x=y",
        "%2541,%41",
        "100%,100%",
        "%4,%4",
        "%zz%41,%zzA",
        "caf%C3%A9,café",
        "%FF,%FF",
        "NULL,NULL"
    })
    void aFolderNameIsDecodedOnceAsUtf8(String name, String value) throws IOException {
        putId(storage, "k=" + name + "/f", 1);
        assertThat(read(storage)).containsExactly(row(1L, value));
    }

    @Test
    void hiddenNamesAreSkippedButForPartitionsAndTheRoot() throws IOException {
        Storage root = Storage.of(folder.resolve("_tmp/year=2024"));
        putId(root, "_k=1/000000_0", 1);
        putId(root, "_k=1/_part", 2);
        putId(root, "_k=1/.part=1", 3);
        putId(root, "_temporary/_k=2/part", 4);
        putId(root, ".staging/_k=2/part", 5);
        try (Dataset dataset = Dataset.open(folder.resolve("_tmp/year=2024"))) {
            assertThat(read(dataset.scan())).containsExactly(row(1L, 1));
            assertThat(dataset.partitionColumns()).containsExactly("_k");
            assertThat(dataset.files().get(0).partition()).isEqualTo(Map.of("_k", 1));
        }
    }

    @Test
    void anUnreadableFileIsAnError() throws IOException {
        putId(storage, "a", 1);
        putText(storage, "notes.txt", "These are not the rows");
        assertThatThrownBy(() -> Dataset.open(storage))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("notes.txt");
    }

    @Test
    void aMissingOrEmptyFolderIsAnError() {
        assertThatThrownBy(() -> Dataset.open(folder)).hasMessageContaining("holds no data files");
        assertThatThrownBy(() -> Dataset.open(folder + "/*.parquet")).hasMessageContaining("no file here matches");
        assertThatThrownBy(() -> Dataset.open(folder.resolve("typo"), schema("required int64 id;")))
                .isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void aUriOrAFileInPlaceOfAFolderIsCalledThat() throws IOException {
        assertThatThrownBy(() -> Dataset.open("s3://shop/orders")).hasMessageContainingAll("s3://shop", "S3Storage");
        putId(Storage.of(folder), "f", 1);
        assertThatThrownBy(() -> DatasetWriter.to(folder.resolve("f")).records(Row.class))
                .hasMessageContaining("needs a folder");
    }

    @Test
    void schemasMergeByNameAtEveryDepth() throws IOException {
        putFile(
                storage,
                "a",
                "required int32 n; required float f; required group s { required int32 x; }",
                1,
                0.1f,
                List.of(5));
        putFile(
                storage,
                "b",
                "required group s { required int32 y; required int64 x; } required double f; required int64 n; required int64 id;",
                List.of(7, 6),
                0.1,
                1L << 40,
                9);
        try (Dataset dataset = Dataset.open(storage)) {
            assertThat(dataset.schema())
                    .isEqualTo(schema("required int64 n; required double f;"
                            + " required group s { required int64 x; optional int32 y; } optional int64 id;"));
            assertThat(read(dataset.scan().select("n").where("id IS NULL AND s.y IS NULL")))
                    .containsExactly(row(1L));
            assertThat(read(dataset.scan().select("n").where("id != 3"))).containsExactly(row(1L << 40));
            assertThat(ids(dataset.scan().where("f = 0.1"))).containsExactly(9L);
        }
    }

    @Test
    void aLiteralMeetsEachFileAtItsOwnScaleUnitAndPhysicalType() throws IOException {
        WriteOptions options = WriteOptions.defaults().withBloomFilter("x").withBloomFilter("at");
        List<String> stored = List.of(
                "int32 x (DECIMAL(5,1)); required int64 at (TIMESTAMP(MILLIS,true));",
                "int64 x (DECIMAL(12,2)); required int64 at (TIMESTAMP(MICROS,true));",
                "fixed_len_byte_array(9) x (DECIMAL(20,3)); required int64 at (TIMESTAMP(NANOS,true));",
                "binary x (DECIMAL(7,4)); required int64 at (TIMESTAMP(MILLIS,true));");
        for (int i = 0; i < stored.size(); i++) {
            List<Object> row = row(i, new BigDecimal("-1.5"), Instant.ofEpochMilli(-1));
            putFile(storage, "f" + i, options, schema("required int64 id; required " + stored.get(i)), List.of(row));
        }
        try (Dataset dataset = Dataset.open(storage)) {
            assertThat(ids(dataset.scan().where("x = -1.5 AND at = '1969-12-31 23:59:59.999'")))
                    .isEqualTo(range(0, 4));
            assertThat(ids(dataset.scan().where("x = -1.5001 OR at >= '1969-12-31 23:59:59.9991'")))
                    .isEmpty();
        }
    }

    @Test
    void aConflictNamesTheColumnAndBothFiles() throws IOException {
        putFile(storage, "first", "required group s { required int32 x; }", List.of(1));
        putFile(storage, "second", "required group s { required int64 x; }", List.of(1));
        putFile(storage, "third", "required group s { required boolean x; }", List.of(true));
        assertThatThrownBy(() -> Dataset.open(storage))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll(
                        "'s.x'", "int64 in " + storage.name("second"), "boolean in " + storage.name("third"));
    }

    @Test
    void aFileOutsideThePartitionsGivesItsOwnColumnOrNull() throws IOException {
        putId(storage, "a", 1);
        putFile(storage, "b", "required int64 id; required int64 k;", 2, 20);
        putFile(storage, "k=30/c", "required int64 id; required int64 k;", 3, 30);
        assertThat(read(storage)).containsExactly(row(1L, null), row(2L, 20L), row(3L, 30L));
    }

    @Test
    void eachFooterIsReadOnceAndNoPrunedFileIsOpenedAgain() throws IOException {
        byK(storage, SaveMode.APPEND).writeAll(Row.class, rows(0, 9, "a", "b", "c"));
        Collection<String> touched = new ConcurrentLinkedQueue<>();
        try (Dataset dataset = Dataset.open(recording(touched))) {
            assertThat(touched).filteredOn(step -> step.startsWith("read k=")).hasSize(3);
            touched.clear();
            Scan scan = dataset.scan().where("k = 'b'");
            assertThat(ids(scan)).containsExactly(1L, 4L, 7L);
            assertThat(touched).isNotEmpty().allMatch(step -> step.contains(" k=b/"));
            assertThat(scan.explain().toString()).containsIgnoringCase("partition");
        }
    }

    private Storage recording(Collection<String> touched) {
        return new HookedStorage(storage, (operation, key, done) -> touched.add(operation + " " + key));
    }

    @Test
    void withAnExplicitSchemaPrunedFoldersAreNeitherListedNorOpened() throws IOException {
        putId(storage, "Year=2023/month=01/f", 1);
        putId(storage, "Year=2024/month=01/f", 2);
        putId(storage, "Year=2024/month=02/f", 3);
        Collection<String> touched = new ConcurrentLinkedQueue<>();
        Schema schema = schema("required int64 id; required int32 year; required int32 month; optional double extra;");
        try (Dataset dataset = Dataset.open(FileSet.of(recording(touched)), ReadOptions.defaults(), schema)) {
            assertThat(read(dataset.scan().where("year = 2024 AND month = 2"))).containsExactly(row(3L, 2024, 2, null));
            assertThat(touched).noneMatch(step -> step.contains("2023") || step.contains("month=01"));
            putId(storage, "Year=last/month=01/f", 4);
            assertThatThrownBy(() -> dataset.scan().count())
                    .isInstanceOf(InvalidValueException.class)
                    .hasMessageContaining("Year=last");
        }
    }

    @Test
    void footersThatTheBudgetCannotHoldAreReadAgain() throws IOException {
        for (int i = 0; i < 200; i++) {
            putId(storage, "f" + (1000 + i), i);
        }
        MemoryBudget budget = MemoryBudget.ofBytes(1 << 20);
        try (Dataset dataset = Dataset.open(storage, ReadOptions.defaults().withMemoryBudget(budget))) {
            assertThat(budget.used()).isBetween(1L, budget.limit() / 4);
            assertThat(ids(dataset.scan())).isEqualTo(range(0, 200));
        }
        assertThat(budget.used()).isZero();
    }

    @Test
    void aScanWhoseFilesVanishFails() throws IOException {
        Storage local = Storage.of(folder);
        byK(local, SaveMode.APPEND).writeAll(Row.class, rows(0, 4, "a", "b"));
        try (Dataset dataset = Dataset.open(folder)) {
            byK(local, SaveMode.OVERWRITE_PARTITIONS).writeAll(Row.class, rows(4, 8, "b"));
            assertThatThrownBy(() -> ids(dataset.scan())).hasRootCauseInstanceOf(FileChangedException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "*.parquet,0",
        "**/*.parquet,0 1 2 3",
        "k=*/*/*,2 3",
        "k=1*,1 2",
        "'k={1,2}/x/?.parquet',2 3",
        "k=[2-9]/**,3 4",
        "k=1/a.parquet,1"
    })
    void aGlobPicksFilesAndFolders(String glob, String expected) throws IOException {
        Storage local = Storage.of(folder);
        List<String> names = List.of(
                "a.parquet", "k=1/a.parquet", "k=1/x/a.parquet", "k=2/x/b.parquet", "k=2/c.bin", "_x/a.parquet");
        for (int i = 0; i < names.size(); i++) {
            putId(local, names.get(i), i);
        }
        Long[] wanted = Stream.of(expected.split(" ", 0)).map(Long::valueOf).toArray(Long[]::new);
        assertThat(ids(Dataset.open(folder + "/" + glob).scan())).containsExactlyInAnyOrder(wanted);
        assertThat(ids(Dataset.open(FileSet.glob(local, glob), ReadOptions.defaults())
                        .scan()))
                .containsExactlyInAnyOrder(wanted);
    }

    @Test
    void aListOfFilesKeepsItsOrderAndThePartitionsBelowTheirCommonFolder() throws IOException {
        Storage local = Storage.of(folder);
        putId(local, "y=1/k=a/f", 1);
        putId(local, "y=1/k=b/_f", 2);
        try (Dataset dataset = Dataset.open(List.of(folder.resolve("y=1/k=b/_f"), folder.resolve("y=1/k=a")))) {
            assertThat(read(dataset.scan())).containsExactly(row(2L, "b"), row(1L, "a"));
        }
        assertThatThrownBy(() -> Dataset.open(List.of(folder.resolve("y=1/k=a/f"), folder.resolve("gone"))))
                .isInstanceOf(NoSuchFileException.class);
    }

    @ParameterizedTest
    @CsvSource({"_delta_log/0.json,Delta", ".hoodie/hoodie.properties,Hudi", "metadata/v1.metadata.json,Iceberg"})
    void aTableFormatIsRefusedByName(String marker, String format) throws IOException {
        Storage local = Storage.of(folder);
        putId(local, "table/data/k=1/f.parquet", 1);
        putText(local, "table/" + marker, "{}");
        for (String path : List.of("", "/table", "/table/data", "/table/data/k=1", "/table/**/*.parquet")) {
            assertThatThrownBy(() -> Dataset.open(folder + path))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining(format);
        }
        assertThatThrownBy(() -> byK(Storage.of(folder.resolve("table")), SaveMode.OVERWRITE)
                        .writeAll(Row.class, rows(0, 1, "a")))
                .hasMessageContaining(format);
        assertThat(ids(Dataset.open(folder.resolve("table/data/k=1/f.parquet")).scan()))
                .containsExactly(1L);
    }

    @Test
    void aFileThatSeveralPathsNameIsReadOnce() throws IOException {
        Storage lake = Storage.inMemory();
        putId(lake, "a/0.parquet", 0);
        putId(lake, "a/1.parquet", 1);
        FileSet files = FileSet.of(lake, List.of("a/1.parquet", "a", "a/0.parquet"));
        try (Dataset dataset = Dataset.open(files, ReadOptions.defaults())) {
            assertThat(ids(dataset.scan())).containsExactly(1L, 0L);
        }
    }
}
