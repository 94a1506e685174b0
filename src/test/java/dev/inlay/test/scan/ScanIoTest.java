package dev.inlay.test.scan;

import static dev.inlay.filter.Filter.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.inlay.SchemaException;
import dev.inlay.format.ChunkIndexes;
import dev.inlay.format.OffsetIndex;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ByteRange;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanPlan;
import dev.inlay.reader.ScanReport;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What scans ask of storage. The file has 4 row groups of 10 pages of 1,000 rows. */
class ScanIoTest {
    private static final byte[] VISITS = Tables.write(
            Tables.VISITS,
            40_000,
            Tables::visit,
            WriteOptions.defaults().withRowGroupRows(10_000).withPageRows(1000).withBloomFilter("token"));

    private final CountingFile input = new CountingFile(VISITS);
    private ParquetReader file;

    @BeforeEach
    void open() throws IOException {
        file = ParquetReader.open(input);
        input.reset();
    }

    @Test
    void twoOfFiftyLikeColumnsTakeAboutFourPercentOfTheBytes() throws IOException {
        Schema schema = Schema.of(IntStream.range(0, 50)
                .mapToObj(i -> Field.required("c" + i, Type.int64()))
                .toList());
        Random random = new Random(1);
        Map<String, Object> row = new HashMap<>();
        byte[] wide = Tables.write(
                schema,
                30_000,
                i -> {
                    schema.fields().forEach(field -> row.put(field.name(), random.nextLong()));
                    return row;
                },
                WriteOptions.defaults());
        CountingFile counted = new CountingFile(wide);
        assertThat(Tables.rows(ParquetReader.open(counted).scan().select("c7", "c31")))
                .hasSize(30_000);
        assertThat((double) counted.bytes() / wide.length).isBetween(0.039, 0.042);
    }

    @Test
    void smallChunksThatLieSideBySideTakeOneReadAndOthersAreNotReadAlong() throws IOException {
        Schema schema = Schema.of(
                Field.required("a", Type.int32()),
                Field.required("b", Type.int32()),
                Field.required("c", Type.int32()));
        CountingFile counted = new CountingFile(
                Tables.write(schema, 100, i -> Map.of("a", i, "b", -i, "c", 2 * i), WriteOptions.defaults()));
        ParquetReader small = ParquetReader.open(counted);
        List<ColumnChunk> chunks = small.metadata().rowGroups().get(0).chunks();

        counted.reset();
        assertThat(Tables.rows(small.scan())).hasSize(100).endsWith(Map.of("a", 99, "b", -99, "c", 198));
        assertThat(counted.reads()).isEqualTo(1);
        counted.reset();
        assertThat(Tables.rows(small.scan().select("a", "c"))).hasSize(100);
        assertThat(counted.bytes())
                .isEqualTo(chunks.get(0).compressedSize() + chunks.get(2).compressedSize());
    }

    @Test
    void aKeyLookupReadsOnlyIndexesDictionariesAndOnePageOfEachColumn() throws IOException {
        assertThat(Tables.rows(file.scan().where(col("id").eq(2 * 24_321)))).containsExactly(Tables.visit(24_321));

        BitSet allowed = new BitSet();
        for (ColumnChunk chunk : file.metadata().rowGroups().get(2).chunks()) {
            OffsetIndex pages = ChunkIndexes.of(chunk, InputFile.of(VISITS)).readOffsetIndex();
            allow(allowed, chunk.offsetIndexRange());
            allow(allowed, chunk.column().index() == 0 ? chunk.columnIndexRange() : null);
            allow(allowed, new ByteRange(chunk.offset(), (int) (pages.offset(0) - chunk.offset())));
            allow(allowed, new ByteRange(pages.offset(4), pages.size(4)));
        }
        BitSet needless = input.touched();
        needless.andNot(allowed);
        assertThat(needless.cardinality()).isZero();
        assertThat(input.bytes())
                .as("nothing is read twice")
                .isEqualTo(input.touched().cardinality());
    }

    private static void allow(BitSet bytes, ByteRange range) {
        if (range != null) {
            bytes.set((int) range.offset(), (int) range.offset() + range.length());
        }
    }

    @Test
    void otherColumnsAreReadOnlyWhereARowSurvives() throws IOException {
        Scan scan = file.scan()
                .select("id")
                .where(col("score").eq(Tables.visit(5555).get("score")));
        assertThat(scan.explain().toRead().rowGroups()).isGreaterThan(1);
        long pagesOfBoth = scan.explain().toRead().pages();
        assertThat(drain(scan).pagesRead()).isEqualTo(pagesOfBoth / 2 + 1);
    }

    @Test
    void countReadsNothingWhereStatisticsProveTheAnswer() throws IOException {
        assertThat(file.scan().count()).isEqualTo(40_000);
        assertThat(file.scan().where("id >= 20000 AND id < 60000").count()).isEqualTo(20_000);
        assertThat(file.scan().offset(39_990).limit(25).count()).isEqualTo(10);
        assertThat(file.scan().where("city IS NULL").count()).isEqualTo(3637);
        assertThat(file.scan().where("city IS NOT NULL").count()).isEqualTo(40_000 - 3637);
        assertThat(input.bytes()).isZero();
    }

    @Test
    void countDecodesOnlyThePageThatThePageIndexLeavesInDoubt() throws IOException {
        ScanReport report = drain(file.scan().select().where("id < 31001"));
        assertThat(report.rows()).isEqualTo(15_501);
        assertThat(report.pagesRead()).isEqualTo(1);
    }

    @Test
    void offsetAndLimitReadOnlyThePagesOfTheirRows() throws IOException {
        Scan scan = file.scan().select("id", "score").offset(25_500).limit(10);
        assertThat(drain(scan).pagesRead()).isEqualTo(2);
        assertThat(Tables.rows(file.scan().offset(25_995).limit(10))).isEqualTo(Tables.visits(25_995, 26_005));
    }

    @Test
    void anOffsetAfterAFilterDecodesNoReturnedColumnForSkippedRows() throws IOException {
        Scan scan = file.scan().where("score > 0.5").offset(15_000).limit(1);
        long filterOnly = drain(scan.select()).pagesRead();
        assertThat(drain(scan.select("token")).pagesRead()).isEqualTo(filterOnly + 1);
    }

    @Test
    void explainShowsWhatEachKindOfPruningLeaves() throws IOException {
        Object token = Tables.visit(12_345).get("token");
        assertThat(file.scan()
                        .where(col("id")
                                .lt(60_000)
                                .and(col("token").eq(token))
                                .and(col("id").gt(24_000)))
                        .explain()
                        .stages())
                .extracting(
                        ScanPlan.Stage::name, ScanPlan.Stage::rowGroups, ScanPlan.Stage::rows, ScanPlan.Stage::pages)
                .containsExactly(
                        tuple("in all", 4L, 40_000L, 240L),
                        tuple("after statistics", 2L, 20_000L, 120L),
                        tuple("after bloom filters", 1L, 10_000L, 60L),
                        tuple("after dictionaries", 1L, 10_000L, 60L),
                        tuple("after page indexes", 1L, 8_000L, 48L));
        ScanPlan absent = file.scan().select("id").where("city = 'city3'").explain();
        assertThat(absent.stages()).extracting(ScanPlan.Stage::rowGroups).containsExactly(4L, 4L, 4L, 0L, 0L);
        assertThat(absent.toString()).contains("Columns: id", "city = 'city3'", "after dictionaries");
    }

    @Test
    void theReportCountsWhatStorageWasAskedFor() throws IOException {
        ScanReport report = drain(file.scan().where("id > 50000"));
        assertThat(report.bytesRead()).isEqualTo(input.bytes());
        assertThat(List.of(report.rows(), report.rowGroupsRead(), report.rowGroups()))
                .containsExactly(14_999L, 2L, 4L);
    }

    @Test
    void withoutPruningEveryRowIsTested() throws IOException {
        Scan scan = ParquetReader.open(input, ReadOptions.defaults().withPruning(false))
                .scan()
                .select("id")
                .where("id = 10");
        assertThat(drain(scan))
                .extracting(ScanReport::rows, ScanReport::pagesRead)
                .containsExactly(1L, 40L);
    }

    @Test
    void aWrongNameOrLiteralFailsBeforeAnythingIsRead() {
        assertThatThrownBy(() -> file.scan().select("citty"))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("did you mean 'city'");
        assertThatThrownBy(() -> file.scan().where("id = 'seven'")).isInstanceOf(SchemaException.class);
        assertThat(input.reads()).isZero();
    }

    static ScanReport drain(Scan scan) throws IOException {
        try (BatchReader batches = scan.batches()) {
            batches.forEach(batch -> assertThat(batch.rowCount()).isPositive());
            return batches.report();
        }
    }
}
