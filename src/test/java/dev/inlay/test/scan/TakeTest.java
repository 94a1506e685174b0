package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.dataset.Dataset;
import dev.inlay.format.ChunkIndexes;
import dev.inlay.format.OffsetIndex;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanPlan;
import dev.inlay.reader.source.SkippedRows;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@link Scan#take} reads, holds and refuses. The properties of random scans check which rows it returns. */
class TakeTest {
    private static final int ROWS = 20_000;
    private static final byte[] FILE = Tables.write(
            Tables.VISITS,
            ROWS,
            Tables::visit,
            WriteOptions.defaults().withRowGroupRows(5000).withPageRows(500));

    record Visit(long id) {}

    private static List<Map<String, Object>> visits(long... rows) {
        return LongStream.of(rows).mapToObj(row -> Tables.visit((int) row)).toList();
    }

    private static ParquetReader open(byte[] file) throws IOException {
        return ParquetReader.open(ByteBuffer.wrap(file));
    }

    private static OffsetIndex pages(ColumnChunk chunk) throws IOException {
        return Objects.requireNonNull(ChunkIndexes.of(chunk, InputFile.of(FILE)).readOffsetIndex());
    }

    @Test
    void readsNoDataPageButThoseOfItsRows() throws IOException {
        assertReadsOnlyThePagesOf(19_999, 7, 5000, 7, 499);
        assertReadsOnlyThePagesOf(LongStream.concat(LongStream.range(0, 600), LongStream.range(2000, 2600))
                .toArray());
    }

    private static void assertReadsOnlyThePagesOf(long... rows) throws IOException {
        CountingFile file = new CountingFile(FILE);
        try (ParquetReader reader = ParquetReader.open(file)) {
            file.reset();
            assertThat(Tables.rows(reader.scan().take(rows))).isEqualTo(visits(rows));
            BitSet touched = file.touched();
            for (RowGroup group : reader.metadata().rowGroups()) {
                for (ColumnChunk chunk : group.chunks()) {
                    OffsetIndex index = pages(chunk);
                    for (int page = 0; page < index.pageCount(); page++) {
                        long start = 5000L * group.index() + index.firstRow(page);
                        long end = start + index.rowCount(page);
                        int lastByte = (int) index.offset(page) + index.size(page) - 1;
                        assertThat(touched.get(lastByte))
                                .as("%s, page %d", chunk, page)
                                .isEqualTo(LongStream.of(rows).anyMatch(row -> row >= start && row < end));
                    }
                }
            }
        }
    }

    @Test
    void theReportAndThePlanCountItsPages() throws IOException {
        try (ParquetReader reader = open(FILE)) {
            Scan scan = reader.scan().take(19_999, 7, 8).select("id");
            ScanPlan.Stage planned = scan.explain().toRead();
            assertThat(List.of(planned.rowGroups(), planned.rows(), planned.pages()))
                    .containsExactly(2L, 3L, 2L);
            assertThat(scan.explain().toString()).contains("take(19999, 7, 8)", "after take");
            Tables.rows(scan); // The reader now has the dictionaries, which the plan does not count as pages.
            try (BatchReader batches = scan.batches()) {
                batches.forEach(batch -> {});
                assertThat(batches.report().toString()).startsWith("3 rows from 2 of 4 row groups; read 2 pages");
            }
        }
    }

    @Test
    void laterStepsApplyToItsResult() throws IOException {
        try (ParquetReader reader = open(FILE)) {
            Scan taken = reader.scan().take(900, 3, 12_000, 3, 50);
            assertThat(Tables.rows(taken.where("id < 200"))).isEqualTo(visits(3, 3, 50));
            assertThat(Tables.rows(taken.offset(1).limit(2))).isEqualTo(visits(3, 12_000));
            assertThat(Tables.rows(taken.take(4, 0, 4))).isEqualTo(visits(50, 900, 50));
            assertThat(taken.first(Visit.class)).contains(new Visit(1800));
            assertThat(taken.count()).isEqualTo(5);
            assertThat(Tables.rows(reader.scan().take())).isEmpty();
        }
    }

    @Test
    void aRowThatIsNotThereIsAnError() throws IOException {
        try (ParquetReader reader = open(FILE)) {
            Scan all = reader.scan();
            assertThatThrownBy(() -> all.take(3, -1))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessage("A row's position cannot be -1");
            assertPastTheEnd(all, ROWS, ROWS);
            assertPastTheEnd(all, Long.MAX_VALUE, ROWS);
            assertPastTheEnd(all.where("id < 20"), 10, 10);
            assertPastTheEnd(all.offset(ROWS - 4), 4, 4);
            assertPastTheEnd(all.limit(5), 5, 5);
            assertPastTheEnd(all.take(1, 2, 3), 3, 3);
        }
    }

    private static void assertPastTheEnd(Scan scan, long position, long rows) {
        String message = "Cannot take row " + position + ": the scan has " + rows + " rows";
        assertThatThrownBy(() -> Tables.rows(scan.take(position, 0)))
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessageStartingWith(message);
        assertThatThrownBy(scan.take(0, position)::count).hasMessageStartingWith(message);
    }

    @Test
    void verifiesTheChecksumsOfItsPages() throws IOException {
        byte[] damaged = FILE.clone();
        try (ParquetReader reader = open(FILE)) {
            OffsetIndex index =
                    pages(reader.metadata().rowGroups().get(0).chunks().get(2));
            damaged[(int) index.offset(2) - 1] ^= 1;
        }
        try (ParquetReader reader = open(damaged)) {
            assertThat(Tables.rows(reader.scan().take(1000, 499))).isEqualTo(visits(1000, 499));
            assertThatThrownBy(() -> Tables.rows(reader.scan().take(500)))
                    .isInstanceOf(CorruptFileException.class)
                    .hasMessageContaining("checksum");
        }
    }

    @Test
    void countsThroughTheFilesOfADataset(@TempDir Path folder) throws IOException {
        for (String day : List.of("1", "2", "3")) {
            Files.write(Files.createDirectory(folder.resolve("day=" + day)).resolve("a.parquet"), FILE);
        }
        try (Dataset dataset = Dataset.open(folder)) {
            Scan scan = dataset.scan().withRowNumber("pos").select("day", "pos");
            assertThat(Tables.rows(scan.take(2 * ROWS + 5, ROWS - 1, ROWS)))
                    .hasToString("[{day=3, pos=5}, {day=1, pos=19999}, {day=2, pos=0}]");
            assertThat(Tables.rows(scan.where("day != 2 AND id >= 10").take(ROWS - 5, 0)))
                    .hasToString("[{day=3, pos=5}, {day=1, pos=5}]");
        }
    }

    @Test
    void aFileThatIsListedTwiceCountsTwice() throws IOException {
        ListedFiles.Entry file = new ListedFiles.Entry(FILE, SkippedRows.NONE);
        Scan scan = new ListedFiles(Tables.VISITS, false, List.of(file, file)).scan();
        assertThat(Tables.rows(scan.take(9, ROWS + 2))).isEqualTo(visits(9, 2));
    }

    @Test
    void takesAMillionRowsInAnyOrder() throws IOException {
        int rows = 2_000_000;
        Schema schema = Schema.of(Field.required("id", Type.int64()));
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (BatchWriter out = ParquetWriter.to(file).batches(schema)) {
            out.write(Batch.of(schema, LongVector.of(LongStream.range(0, rows).toArray(), rows, null)));
            out.commit();
        }
        long[] positions = new Random(1).longs(1_000_000, 0, rows).toArray();
        LongStream.Builder ids = LongStream.builder();
        try (ParquetReader reader = open(file.toByteArray())) {
            reader.scan().take(positions).forEachBatch(batch -> {
                for (int i = 0; i < batch.rowCount(); i++) {
                    ids.add(batch.longs(0).get(i));
                }
            });
        }
        assertThat(ids.build().toArray()).isEqualTo(positions);
    }

    @Test
    void rowsLargerThanTheBudgetPassThroughInOrderAndAreRefusedOutOfOrder() throws IOException {
        int rows = 2000;
        Schema schema = Schema.of(Field.required("text", Type.string()));
        WriteOptions layout = WriteOptions.defaults().withPageBytes(100_000).withDictionaryBytes(100);
        byte[] file = Tables.write(schema, rows, row -> Map.of("text", row + "x".repeat(10_000)), layout);
        MemoryBudget budget = MemoryBudget.ofBytes(8 << 20);
        try (ParquetReader reader =
                ParquetReader.open(ByteBuffer.wrap(file), ReadOptions.defaults().withMemoryBudget(budget))) {
            for (long[] positions : List.of(LongStream.range(0, rows).toArray(), new long[rows])) {
                long[] taken = {0};
                reader.scan().take(positions).forEachBatch(batch -> {
                    assertThat(batch.byteCount()).isLessThan(1 << 20);
                    assertThat(batch.binaries(0).string(0)).startsWith(positions[(int) taken[0]] + "x");
                    taken[0] += batch.rowCount();
                });
                assertThat(taken[0]).isEqualTo(rows);
            }
            Scan backwards = reader.scan()
                    .take(LongStream.range(0, rows).map(row -> rows - 1 - row).toArray());
            assertThatThrownBy(() -> backwards.forEachBatch(batch -> {}))
                    .isInstanceOf(LimitExceededException.class)
                    .hasMessageContaining("out of order");
        }
        assertThat(budget.used()).isZero();
    }
}
