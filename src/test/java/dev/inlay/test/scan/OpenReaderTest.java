package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.concurrent.Workers;
import dev.inlay.dataset.Dataset;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanReport;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an open reader keeps between lookups. */
class OpenReaderTest {
    private static final int ROWS = 20_000;
    private static final int COLUMNS = Tables.VISITS.columns().size();
    private static final byte[] FILE = Tables.write(
            Tables.VISITS,
            ROWS,
            Tables::visit,
            WriteOptions.defaults().withRowGroupRows(500).withPageRows(100));

    private static ParquetReader open(MemoryBudget budget) throws IOException {
        return ParquetReader.open(ByteBuffer.wrap(FILE), ReadOptions.defaults().withMemoryBudget(budget));
    }

    private static ScanReport run(Scan scan) throws IOException {
        try (BatchReader batches = scan.batches()) {
            batches.forEach(batch -> {});
            return batches.report();
        }
    }

    @Test
    void aSecondLookupReadsOnlyOneDataPageOfEachColumn() throws IOException {
        CountingFile file = new CountingFile(FILE);
        try (ParquetReader reader = ParquetReader.open(file)) {
            assertThat(run(reader.scan().where("id = 2")).pagesRead()).isGreaterThan(COLUMNS);
            for (Scan next : List.of(
                    reader.scan().where("id = 602"),
                    reader.scan().take(301),
                    reader.scan().offset(301).limit(1))) {
                file.reset();
                assertThat(Tables.rows(next)).containsExactly(Tables.visit(301));
                assertThat(file.reads()).isEqualTo(COLUMNS);
            }
        }
    }

    @Test
    void aSecondLookupInARemoteFileTakesOneRequest() throws IOException {
        CountingFile file = new CountingFile(FILE, 20_000);
        try (ParquetReader reader = ParquetReader.open(file)) {
            run(reader.scan().where("id = 2"));
            file.reset();
            assertThat(Tables.rows(reader.scan().where("id = 602"))).containsExactly(Tables.visit(301));
            assertThat(file.reads()).isEqualTo(1);
        }
    }

    @Test
    void aDatasetKeepsAsMuch(@TempDir Path folder) throws IOException {
        Files.write(folder.resolve("a.parquet"), FILE);
        MemoryBudget budget = MemoryBudget.ofBytes(1 << 20);
        try (Dataset dataset = Dataset.open(folder, ReadOptions.defaults().withMemoryBudget(budget))) {
            assertThat(run(dataset.scan().take(1)).pagesRead()).isGreaterThan(COLUMNS);
            assertThat(run(dataset.scan().take(301)).pagesRead()).isEqualTo(COLUMNS);
        }
        assertThat(budget.used()).isZero();
    }

    @Test
    void onlyLookupsKeepAnythingAndClosingReturnsIt() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(1 << 20);
        try (ParquetReader reader = open(budget)) {
            run(reader.scan());
            run(reader.scan().where("score > 0.1"));
            assertThat(budget.used()).isZero();
            run(reader.scan().take(1));
            assertThat(budget.used()).isPositive();
            assertThat(budget.share()).isEqualTo(budget.limit());
            reader.withoutRebasing().close();
            assertThat(budget.used()).isZero();
        }
    }

    @Test
    void manyReadersStayWithinTheBudgetAndGiveWayWhenItIsTight() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(1 << 20);
        List<ParquetReader> readers = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            readers.add(open(budget));
            for (int row = 1; row < ROWS; row += 500) {
                run(readers.get(i).scan().take(row));
            }
            MemoryPolicy most = i == 0 ? MemoryPolicy.CACHE : MemoryPolicy.LOOKUP_CACHES;
            assertThat(budget.used()).isBetween(most.bytes(budget) / 2, most.bytes(budget));
        }
        assertThat(run(readers.get(0).scan().take(ROWS - 499)).pagesRead()).isEqualTo(COLUMNS);
        try (MemoryBudget.Account job = budget.open()) {
            job.reserve(budget.limit() * 3 / 5, "A job");
            for (ParquetReader reader : readers) {
                run(reader.scan().take(0));
            }
        }
        assertThat(budget.used()).isZero();
        for (ParquetReader reader : readers) {
            reader.close();
        }
    }

    @Test
    void threadsShareWhatIsKeptWhileSomeOfItIsDropped() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(1 << 20);
        try (ParquetReader reader = open(budget)) {
            new Workers(4, null).forEach(400, seed -> {
                int row = new Random(seed).nextInt(ROWS);
                Object city = Tables.visit(row).get("city");
                Scan scan = city == null || seed % 2 == 0
                        ? reader.scan().take(row)
                        : reader.scan().where("id = ? AND city = ?", 2 * row, city);
                assertThat(Tables.rows(scan)).containsExactly(Tables.visit(row));
            });
        }
        assertThat(budget.used()).isZero();
    }
}
