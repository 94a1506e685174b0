package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.bytes;
import static dev.inlay.dataset.Fixtures.files;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.keys;
import static dev.inlay.dataset.Fixtures.putFile;
import static dev.inlay.dataset.Fixtures.range;
import static dev.inlay.dataset.Fixtures.read;
import static dev.inlay.dataset.Fixtures.row;
import static dev.inlay.dataset.Fixtures.rows;
import static dev.inlay.dataset.Fixtures.schema;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.CorruptFileException;
import dev.inlay.codec.Compression;
import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.CompressionCodec;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.RowGroup;
import dev.inlay.metadata.SortingColumn;
import dev.inlay.schema.Schema;
import dev.inlay.writer.EncodingPolicy;
import dev.inlay.writer.PageVersion;
import dev.inlay.writer.SortKey;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompactionTest {
    private static final Schema IDS = schema("required int64 id;");

    private final Storage storage = Storage.inMemory();

    private void put(String key, WriteOptions options, long from, long to) throws IOException {
        putFile(
                storage,
                key,
                options,
                IDS,
                range(from, to).stream().map(List::of).toList());
    }

    private void putBytes(String key, byte[] content) throws IOException {
        try (OutputFile file = storage.replace(key)) {
            file.write(content, 0, content.length);
            file.commit();
        }
    }

    private FileMetadata onlyFooter() throws IOException {
        assertThat(files(storage)).hasSize(1);
        return files(storage).get(0).metadata();
    }

    @Test
    void aDryRunShowsWhatTheRunThenDoesToEachPartition() throws IOException {
        byK(storage, SaveMode.APPEND).maxRowsPerFile(2).writeAll(Row.class, rows(0, 12, "007", "8"));
        byK(storage, SaveMode.APPEND).writeAll(Row.class, rows(12, 13, "9"));
        List<String> before = keys(storage);
        List<List<Object>> written = read(storage);
        AtomicLong progress = new AtomicLong();

        CompactionPlan plan = Compaction.of(storage).plan();
        assertThat(keys(storage)).isEqualTo(before);
        assertThat(plan.toString())
                .contains("k=007/: 3 files into 1 (6 rows")
                .endsWith("6 files into 2; 1 file untouched");
        assertThat(Compaction.of(storage).onProgress(progress::addAndGet).run()).isEqualTo(plan);

        assertThat(progress).hasValue(plan.bytes());
        assertThat(read(storage)).isEqualTo(written);
        assertThat(keys(storage)).hasSize(4).contains(before.get(before.size() - 1));
        assertThat(Compaction.of(storage).run().isEmpty()).isTrue();
    }

    @Test
    void aRewriteKeepsTypesIdsMetadataIndexesBloomFiltersAndTheCodecButNoSortClaim() throws IOException {
        Schema schema = schema("required int64 id = 7; optional binary doc (JSON) = 9;");
        WriteOptions options = WriteOptions.defaults()
                .withCompression(Compression.SNAPPY)
                .withDictionaryBytes(0)
                .withBloomFilter("id")
                .withMetadata("org.apache.spark.legacyDateTime", "")
                .withSortOrder(SortKey.ascending("id"));
        for (String key : List.of("a", "b")) {
            putFile(
                    storage,
                    key,
                    options,
                    schema,
                    range(0, 100).stream().map(id -> row(id, "{}")).toList());
        }
        Compaction.of(storage).run();
        FileMetadata footer = onlyFooter();
        assertThat(footer.schema()).isEqualTo(schema);
        assertThat(footer.keyValues()).isEqualTo(options.metadata());
        assertThat(footer.rowGroups()).hasSize(1);
        assertThat(footer.rowGroups().get(0).sortingColumns()).isEmpty();
        ColumnChunk id = footer.rowGroups().get(0).chunks().get(0);
        assertThat(id.codec()).isEqualTo(CompressionCodec.SNAPPY);
        assertThat(row(id.bloomFilterRange(), id.columnIndexRange(), id.offsetIndexRange()))
                .doesNotContainNull();
    }

    @Test
    void largeRowGroupsAreCopiedAndTinyOnesEncodedTogether() throws IOException {
        WriteOptions odd = WriteOptions.defaults()
                .withRowGroupRows(500)
                .withEncoding("id", Encoding.DELTA_BINARY_PACKED)
                .withSortOrder(SortKey.ascending("id"));
        put("a", odd, 0, 1010);
        put("b", odd, 1010, 1020);
        put("c", odd, 1020, 1530);
        CompactionPlan done = Compaction.of(storage, WriteOptions.defaults().withRowGroupRows(1000))
                .run();
        assertThat(done.groups().get(0).copiedBytes()).isPositive();
        List<RowGroup> groups = onlyFooter().rowGroups();
        assertThat(groups).extracting(RowGroup::rowCount).containsExactly(500L, 500L, 500L, 30L);
        assertThat(groups)
                .extracting(group -> group.chunks().get(0).encodings().contains(Encoding.DELTA_BINARY_PACKED))
                .containsExactly(true, true, true, false);
        assertThat(groups).extracting(group -> group.sortingColumns().size()).containsExactly(1, 1, 1, 0);
        assertThat(ids(storage)).isEqualTo(range(0, 1530));
    }

    @Test
    void newFilesKeepToTheTargetAndLargeOnesStay() throws IOException {
        WriteOptions plain = WriteOptions.defaults().withCompression(Compression.NONE);
        List<List<Long>> numbers =
                new Random(4).longs(40_000).boxed().map(List::of).toList();
        putFile(storage, "large", plain, IDS, numbers.subList(0, 10_000));
        for (int from = 10_000; from < numbers.size(); from += 500) {
            putFile(storage, "small" + from, plain, IDS, numbers.subList(from, from + 500));
        }
        List<Long> before = ids(storage);
        Compaction compaction = Compaction.of(storage).targetFileSize(100_000);
        assertThat(compaction.run().newFiles()).isEqualTo(3);
        assertThat(files(storage))
                .allMatch(file -> file.size() < 125_000)
                .anyMatch(file -> file.key().equals("large"));
        assertThat(ids(storage)).isEqualTo(before);
        assertThat(compaction.plan().isEmpty()).isTrue();
    }

    @Test
    void sortingAndANewCodecRewriteEveryFile() throws IOException {
        put("a", WriteOptions.defaults().withMetadata("inlay.zorder", "id,x"), 5000, 10_000);
        put("b", WriteOptions.defaults(), 0, 5000);
        Compaction.of(storage).sortBy("id").run();
        assertThat(ids(Dataset.open(storage).scan())).isEqualTo(range(0, 10_000));
        assertThat(onlyFooter().keyValues()).isEmpty();
        assertThat(onlyFooter().rowGroups().get(0).sortingColumns())
                .containsExactly(new SortingColumn(0, false, false));

        Compaction.of(storage).compression(Compression.GZIP).run();
        assertThat(onlyFooter().rowGroups().get(0).chunks().get(0).codec()).isEqualTo(CompressionCodec.GZIP);
    }

    @Test
    void anOptionThatIsSetToItsDefaultCounts() throws IOException {
        WriteOptions defaults = WriteOptions.defaults();
        WriteOptions odd = defaults.withCompression(Compression.SNAPPY).withEncoding("id", Encoding.BYTE_STREAM_SPLIT);
        put("a", odd, 0, 100_000);
        Compaction.of(storage, defaults.withCompression(Compression.zstd(3))).run();
        assertThat(onlyFooter().rowGroups().get(0).chunks().get(0).codec()).isEqualTo(CompressionCodec.ZSTD);

        put("b", odd.withRowGroupRows(2_000_000), 0, 1_000_001);
        assertThat(copiedBytes(defaults)).isGreaterThan(copiedBytes(defaults.withRowGroupRows(1_000_000)));
        assertThat(List.of(
                        defaults.withEncodingPolicy(EncodingPolicy.COMPATIBLE),
                        defaults.withPageVersion(PageVersion.V1),
                        defaults.withPageRows(defaults.pageRows()),
                        defaults.withCompression("id", Compression.ZSTD),
                        defaults.withBloomFilter("id")))
                .allSatisfy(options -> assertThat(copiedBytes(options)).isZero());
    }

    private long copiedBytes(WriteOptions options) throws IOException {
        return Compaction.of(storage, options).plan().groups().get(0).copiedBytes();
    }

    @Test
    void filesThatCannotShareAFileWithoutLossStayApart() throws IOException {
        put("a", WriteOptions.defaults().withMetadata("job", "1"), 0, 1);
        put("b", WriteOptions.defaults().withMetadata("job", "2"), 1, 2);
        putFile(storage, "c", "required boolean id;", true);
        putFile(storage, "d", "required int64 other;", 1L);
        putFile(storage, "e", "required int64 id = 4;", 1L);
        CompactionPlan plan = Compaction.of(storage).run();
        assertThat(plan.notes()).hasSize(5);
        assertThat(plan.toString()).contains("no type holds both", "no column in common", "another field id");
        assertThat(keys(storage)).containsExactly("a", "b", "c", "d", "e");

        Compaction.of(storage, WriteOptions.defaults().withMetadata("job", "both"))
                .run();
        storage.delete(List.of("c", "d", "e"));
        assertThat(onlyFooter().keyValues()).containsEntry("job", "both");
        assertThat(ids(storage)).containsExactly(0L, 1L);
    }

    @Test
    void aBloomFilterFollowsItsColumnToAnotherSpellingAndType() throws IOException {
        WriteOptions plain = WriteOptions.defaults().withDictionaryBytes(0);
        putFile(storage, "a", plain, schema("required int64 qty;"), List.of(row(1L)));
        putFile(storage, "b", plain.withBloomFilter("Qty"), schema("required int32 Qty;"), List.of(row(2)));
        Compaction.of(storage).run();
        assertThat(read(storage)).containsExactly(row(1L), row(2L));
        assertThat(onlyFooter().rowGroups().get(0).chunks().get(0).bloomFilterRange())
                .isNotNull();
    }

    @Test
    void nestedColumnsGainFieldsAndWiden() throws IOException {
        String list = "optional group l (LIST) { repeated group list { optional %s; } }";
        putFile(
                storage,
                "k=1/a",
                "optional group s { required int32 x; }" + list.formatted("int32 item"),
                Map.of("x", 1),
                List.of(1));
        putFile(
                storage,
                "k=2/b",
                "optional group s { required int64 x; }" + list.formatted("int64 element"),
                Map.of("x", 2L),
                List.of(2L));
        putFile(
                storage,
                "k=2/c",
                "optional group s { required boolean y; } optional int32 l (UNKNOWN);",
                Map.of("y", true),
                null);
        List<List<Object>> before = read(storage);
        assertThat(Compaction.of(storage).run().toString()).endsWith("3 files into 2; 0 files untouched");
        assertThat(read(storage)).isEqualTo(before);
        assertThat(files(storage).get(0).metadata().schema().columns())
                .extracting(column -> column.type().toString())
                .containsExactly("int64", "int64");
        assertThat(Compaction.of(storage).plan().isEmpty()).isTrue();
    }

    @Test
    void aRenamedColumnIsNotStoredTwiceUnderItsId() throws IOException {
        putFile(storage, "a", "required group s = 1 { required int64 before = 2; }", Map.of("before", 1L));
        putFile(storage, "b", "required group s = 1 { required int64 after = 2; }", Map.of("after", 2L));
        assertThat(Compaction.of(storage).run().toString()).contains("'after' has another field id or name in a");
        assertThat(keys(storage)).containsExactly("a", "b");
    }

    @Test
    void aFileOfNoBytesIsLeftToWhoeverMayBeWritingIt() throws IOException {
        put("a", WriteOptions.defaults(), 0, 1);
        put("b", WriteOptions.defaults(), 1, 2);
        putBytes("c", new byte[0]);
        assertThat(Compaction.of(storage).run().toString()).contains("c stays: it has no bytes", "2 files into 1");
        assertThat(keys(storage)).contains("c");
    }

    @Test
    void filesWhoseTypesARewriteWouldLoseStayAsTheyAre() throws IOException {
        Path original = Path.of(System.getProperty("inlay.root"))
                .resolveSibling("shared/conformance/files/parquet-testing/data/unknown-logical-type.parquet");
        assumeTrue(Files.exists(original));
        byte[] content = Files.readAllBytes(original);
        putBytes("a", content);
        putBytes("b", content);
        assertThat(Compaction.of(storage).compression(Compression.GZIP).run().isEmpty())
                .isTrue();
        put("c", WriteOptions.defaults(), 0, 1);
        put("d", WriteOptions.defaults(), 1, 2);

        CompactionPlan done = Compaction.of(storage).run();

        assertThat(done.toString()).contains("a type that Inlay does not know", "2 files into 1; 2 files untouched");
        assertThat(keys(storage)).doesNotContain("c", "d");
        assertThat(bytes(storage, "a")).isEqualTo(content);
        assertThat(bytes(storage, "b")).isEqualTo(content);
    }

    @ParameterizedTest
    @CsvSource({"90,false", "110,false", "90,true", "110,true"})
    void aFileWhoseFooterMiscountsItsRowsNeverBecomesASoundOneWithOtherRows(int stated, boolean copied)
            throws IOException {
        put("a", WriteOptions.defaults(), 1000, 1100);
        put("b", WriteOptions.defaults(), 2000, 2005);
        String sound = new String(bytes(storage, "a"), ISO_8859_1);
        // Each i64 field that holds 100, as a zigzag varint.
        String miscounted = sound.replace("\u0016\u00c8\u0001", "\u0016" + (char) (2 * stated) + "\u0001");
        putBytes("a", miscounted.getBytes(ISO_8859_1));
        assertThat(files(storage).get(0).metadata().rowCount()).isEqualTo(stated);

        if (copied) {
            Compaction.of(storage, WriteOptions.defaults().withRowGroupRows(200))
                    .run();
            assertThat(onlyFooter().rowGroups().get(0).rowCount()).isEqualTo(stated);
            assertThatThrownBy(() -> read(storage)).isInstanceOf(CorruptFileException.class);
        } else {
            assertThatThrownBy(() -> Compaction.of(storage).run()).isInstanceOf(CorruptFileException.class);
            assertThat(keys(storage)).containsExactly("a", "b");
        }
    }

    @Test
    void aDamagedPageOrAListenerThatThrowsChangesNothing() throws IOException {
        put("a", WriteOptions.defaults(), 0, 100);
        put("b", WriteOptions.defaults(), 100, 200);
        assertThatThrownBy(() -> Compaction.of(storage)
                        .onProgress(bytes -> {
                            throw new IllegalStateException("cancelled");
                        })
                        .run())
                .hasMessage("cancelled");
        byte[] damaged = bytes(storage, "b");
        damaged[60] ^= 1;
        putBytes("b", damaged);
        assertThatThrownBy(() -> Compaction.of(storage).run()).isInstanceOf(CorruptFileException.class);
        assertThat(keys(storage)).containsExactly("a", "b");
    }
}
