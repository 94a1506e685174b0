package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.io.FileChangedException;
import dev.inlay.io.InputFile;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanSplit;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.Values;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplitsTest {
    record Visit(int id, String country, LocalDate day, List<Integer> pages) {}

    private static final WriteOptions SMALL_GROUPS = WriteOptions.defaults().withRowGroupRows(100);

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void writeTenRowGroups() throws IOException {
        file = folder.resolve("visits.parquet");
        ParquetWriter.to(file, SMALL_GROUPS).writeAll(Visit.class, visits(0));
    }

    @Test
    void splitsInOrderGiveTheScansRowsWhateverTheirSizeOffsetAndLimit() throws Exception {
        try (ParquetReader reader = ParquetReader.open(file)) {
            Scan filtered = reader.scan().select("pages", "id").where("country = 'IT' AND id >= 150");
            for (Scan scan : List.of(reader.scan(), filtered)) {
                for (long offset : new long[] {0, 1, 100, 133, 5000}) {
                    for (long limit : new long[] {0, 1, 100, 167, Long.MAX_VALUE - 1, Long.MAX_VALUE}) {
                        Scan window = scan.offset(offset).limit(limit);
                        assertSplitsGiveItsRows(window, 1);
                        assertSplitsGiveItsRows(window, Files.size(file) / 3);
                    }
                }
            }
        }
    }

    @Test
    void rowGroupsArePackedUpToTheTargetAndStatisticsLeaveSomeOut() throws IOException {
        try (ParquetReader reader = ParquetReader.open(file)) {
            assertThat(reader.scan().splits()).hasSize(10).allMatch(split -> split.storedRows() == 100);
            long target = Files.size(file) / 3;
            assertThat(reader.scan().splits(target))
                    .hasSizeBetween(2, 5)
                    .allMatch(split -> split.storedBytes() <= target);
            assertThat(reader.scan().where("id < 100 OR id = 555").splits(Long.MAX_VALUE))
                    .extracting(ScanSplit::rowGroups)
                    .containsExactly(List.of(0, 5));
        }
    }

    @Test
    void splitsOfADatasetCarryPartitionValuesAndTheCallersSchema() throws Exception {
        Path lake = folder.resolve("lake");
        DatasetWriter.to(lake, SMALL_GROUPS).partitionBy("country", "day").writeAll(Visit.class, visits(0));
        Schema wider = Schema.of(
                Field.optional("ID", Type.int64()),
                Field.optional("country", Type.string()),
                Field.optional("added", Type.float64()));
        try (Dataset dataset = Dataset.open(lake)) {
            assertSplitsGiveItsRows(dataset.scan(), 1);
            assertSplitsGiveItsRows(dataset.scan().where("country IS NULL OR id < 10"), 1);
            Scan viewed = dataset.scan().where("day = '2024-01-02'").as(wider).where("ID > 300");
            assertThat(viewed.count()).isEqualTo(350);
            assertSplitsGiveItsRows(viewed.select("added", "country", "ID").offset(3), Long.MAX_VALUE);
            assertThat(dataset.scan().where("country = 'IT'").splits())
                    .isNotEmpty()
                    .allMatch(split -> split.fileName().contains("country=IT"));
        }
    }

    @Test
    void aSplitOutlivesItsReaderButRefusesAReplacedFile() throws IOException {
        ScanSplit split;
        try (ParquetReader reader = ParquetReader.open(file)) {
            split = reader.scan().splits().get(3);
        }
        assertThat(split.scan().count()).isEqualTo(100);
        ParquetWriter.to(file, SMALL_GROUPS).overwrite().writeAll(Visit.class, visits(1));
        assertThatThrownBy(() -> split.scan().count()).isInstanceOf(FileChangedException.class);
    }

    @Test
    void anOpenerSuppliesFilesThatAreNotOnDisk() throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        try (ParquetReader reader = ParquetReader.open(ByteBuffer.wrap(bytes))) {
            ScanSplit last = reader.scan().splits().get(9);
            assertThat(rows(last.scan(name -> InputFile.of(bytes), ReadOptions.defaults())))
                    .isEqualTo(rows(reader.scan().offset(900)));
        }
    }

    @Test
    void byteRangesThatCoverAFileGiveEachRowOnce() throws IOException {
        long size = Files.size(file);
        try (ParquetReader reader = ParquetReader.open(file)) {
            for (long step : new long[] {97, size / 4, size}) {
                List<Map<String, Object>> found = new ArrayList<>();
                for (long start = 0; start < size; start += step) {
                    found.addAll(rows(reader.scan(start, Math.min(size, start + step))));
                }
                assertThat(found).isEqualTo(rows(reader.scan()));
            }
            assertThat(reader.scan(0, size / 2).count()).isBetween(300L, 800L);
        }
    }

    private static void assertSplitsGiveItsRows(Scan scan, long targetBytes) throws Exception {
        List<Map<String, Object>> found = new ArrayList<>();
        for (ScanSplit split : scan.splits(targetBytes)) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(split);
            }
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
                found.addAll(rows(((ScanSplit) in.readObject()).scan()));
            }
        }
        assertThat(found).isEqualTo(rows(scan));
    }

    private static List<Map<String, Object>> rows(Scan scan) throws IOException {
        List<Map<String, Object>> rows = new ArrayList<>();
        try (BatchReader batches = scan.batches()) {
            for (Batch batch : batches) {
                for (int i = 0; i < batch.rowCount(); i++) {
                    rows.add(Values.row(batch, i));
                }
            }
        }
        return rows;
    }

    private static List<Visit> visits(int firstId) {
        String[] countries = {"IT", "FR", null};
        return IntStream.range(0, 1000)
                .mapToObj(
                        i -> new Visit(firstId + i, countries[i % 3], LocalDate.of(2024, 1, 1 + i % 2), List.of(i, -i)))
                .toList();
    }
}
