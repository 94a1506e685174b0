package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.MemoryBudget;
import dev.inlay.SchemaException;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanSplit;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Row numbers and file names as ordinary columns, and the short ways to a scan's records. */
class ExtraColumnsTest {
    record Sale(long id, String country) {}

    record Placed(long id, long pos, String file) {}

    @TempDir
    Path folder;

    private Path sales(int rows, WriteOptions options) throws IOException {
        Path file = folder.resolve("sales.parquet");
        ParquetWriter.to(file, options).writeAll(Sale.class, sales(rows));
        return file;
    }

    private static List<Sale> sales(int rows) {
        return IntStream.range(0, rows)
                .mapToObj(i -> new Sale(3L * i, i % 2 == 0 ? "IT" : "FR"))
                .toList();
    }

    @Test
    void rowNumbersAreRightOnManyThreadsAndInByteRanges() throws IOException {
        Path file = sales(600_000, WriteOptions.defaults().withRowGroupRows(400_000));
        try (ParquetReader reader =
                ParquetReader.open(file, ReadOptions.defaults().withThreads(3))) {
            long middle = Files.size(file) / 2;
            List<Placed> rows = new ArrayList<>();
            for (Scan half : List.of(reader.scan(0, middle), reader.scan(middle, Long.MAX_VALUE))) {
                assertThat(half.count()).isPositive();
                rows.addAll(half.where("country = 'FR'")
                        .withRowNumber("pos")
                        .withFileName("file")
                        .toList(Placed.class));
            }
            assertThat(rows)
                    .hasSize(300_000)
                    .allMatch(row -> row.id == 3 * row.pos && row.file.equals(file.toString()));
        }
    }

    @Test
    void aFilterOnRowNumbersPrunes() throws IOException {
        Path file =
                sales(50_000, WriteOptions.defaults().withRowGroupRows(20_000).withPageRows(1000));
        try (ParquetReader reader = ParquetReader.open(file)) {
            Scan scan = reader.scan()
                    .withRowNumber("pos")
                    .where("pos IN (?)", List.of(25_000, 25_001))
                    .select("id");

            assertThat(Tables.rows(scan)).hasToString("[{id=75000}, {id=75003}]");
            assertThat(scan.explain().toRead().rowGroups()).isOne();
            assertThat(scan.explain().toRead().pages()).isLessThanOrEqualTo(3);
        }
    }

    @Test
    void aCallersSchemaMayNameWidenOrDropThem() throws IOException {
        try (ParquetReader reader = ParquetReader.open(sales(10, WriteOptions.defaults()))) {
            Scan numbered = reader.scan().withRowNumber("row_number").withFileName("file");
            Schema wider =
                    Schema.of(Field.optional("rowNumber", Type.decimal(25, 1)), Field.optional("FILE", Type.string()));
            Schema ids = Schema.of(Field.required("id", Type.int64()));

            assertThat(Tables.rows(numbered.as(wider)
                            .where("rowNumber > 8.5 AND FILE IS NOT NULL")
                            .select("rowNumber")))
                    .hasToString("[{rowNumber=9.0}]");
            assertThat(Tables.rows(numbered.where("row_number = 2").as(ids))).hasToString("[{id=6}]");
            assertThat(Tables.rows(reader.scan().as(ids).withRowNumber("n").offset(9)))
                    .hasToString("[{id=27, n=9}]");
            assertThat(Tables.rows(reader.scan().select().withRowNumber("n").limit(1)))
                    .hasToString("[{n=0}]");
        }
    }

    @Test
    void eachFileOfADatasetHasItsOwnNameAndNumbers() throws IOException {
        DatasetWriter.to(folder).partitionBy("country").writeAll(Sale.class, sales(6));
        try (Dataset dataset = Dataset.open(folder)) {
            Scan scan = dataset.scan().withRowNumber("pos").withFileName("file");
            List<Placed> rows = scan.where("pos > 0").toList(Placed.class);

            assertThat(rows).extracting(row -> row.id + "@" + row.pos).containsExactly("9@1", "15@2", "6@1", "12@2");
            assertThat(rows.get(0).file).contains("country=FR");
            assertThat(scan.where("file = ? OR pos = ? AND country = ?", rows.get(0).file, 0, "IT")
                            .count())
                    .isEqualTo(4);
            assertThatThrownBy(() -> scan.withFileName("country")).isInstanceOf(SchemaException.class);
        }
    }

    @Test
    void aSplitKeepsTheNameAndNumbersOfItsScan() throws IOException {
        Path relative = Path.of("")
                .toAbsolutePath()
                .relativize(sales(30_000, WriteOptions.defaults().withRowGroupRows(10)));
        try (ParquetReader reader = ParquetReader.open(relative)) {
            ScanSplit split = ListedFiles.sent(reader.scan().splits().get(2500));
            Scan scan = split.scan().withRowNumber("pos").withFileName("file").offset(1);
            Placed expected = new Placed(75_003, 25_001, relative.toString());

            assertThat(scan.first(Placed.class)).contains(expected);
            assertThat(scan.splits().get(0).scan().first(Placed.class)).contains(expected);
        }
    }

    @Test
    void aNameThatIsTakenIsRefused() throws IOException {
        try (ParquetReader reader = ParquetReader.open(sales(1, WriteOptions.defaults()))) {
            assertThatThrownBy(() -> reader.scan().select("country").withRowNumber("ID"))
                    .isInstanceOf(SchemaException.class)
                    .hasMessageContainingAll("'ID'", "'id' already", "another name");
            assertThatThrownBy(() -> reader.scan().withRowNumber("n").withFileName("n"))
                    .hasMessageContaining("'n' already");
            assertThatThrownBy(() -> reader.scan()
                            .as(Schema.of(Field.optional("n", Type.int64())))
                            .withRowNumber("n"))
                    .hasMessageContaining("'n' already");
        }
    }

    @Test
    void firstToListAndForEachBatchReleaseTheScan() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(64 << 20);
        Path file = sales(20_000, WriteOptions.defaults());
        try (ParquetReader reader =
                ParquetReader.open(file, ReadOptions.defaults().withMemoryBudget(budget))) {
            Scan scan = reader.scan();
            long idle = budget.used();

            assertThat(scan.where("id > ?", 3).offset(1).first(Sale.class)).contains(new Sale(9, "FR"));
            assertThat(scan.where("id < 0").first(Sale.class)).isEmpty();
            assertThat(scan.limit(0).first(Sale.class)).isEmpty();
            assertThat(scan.toList(Sale.class)).isUnmodifiable().isEqualTo(sales(20_000));
            assertThatThrownBy(() -> scan.forEachBatch(batch -> {
                        throw new IOException("full");
                    }))
                    .hasMessage("full");
            assertThat(budget.used()).isEqualTo(idle);
        }
    }
}
