package dev.inlay.cli.verify;

import static dev.inlay.cli.Run.inlay;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Run;
import dev.inlay.dataset.Compaction;
import dev.inlay.dataset.Dataset;
import dev.inlay.format.footer.ThriftColumnChunk;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.Statistics;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanSplit;
import dev.inlay.vector.Batch;
import dev.inlay.vector.Values;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Files whose metadata is false in the ways of real writers: scans are right, verify objects, compaction mends. */
class FalseClaimsTest {
    record Item(Long qty) {}

    record Row(int id, String note, List<Item> items) {}

    /** A false claim, the writer who makes it, and what {@code verify} says about it. */
    record Lie(String name, String writer, ForeignFile file, String finding) {
        @Override
        public String toString() {
            return name + " from " + writer;
        }
    }

    /** A build that copied row groups without naming their writer. */
    private static final String EARLY_INLAY = "inlay version 0.1.0 (build bcc0d3f)";

    private static final String GO = "parquet-go version latest";
    private static final String ARROW = "parquet-cpp-arrow version 23.0.1";
    private static final int PAGE = 2000;

    /** Two row groups, each too large to have its index checked in full just for being small. */
    private static final List<Row> ROWS =
            IntStream.range(0, 20 * PAGE).mapToObj(FalseClaimsTest::row).toList();

    private static final WriteOptions LAYOUT =
            WriteOptions.defaults().withRowGroupRows(10 * PAGE).withPageRows(PAGE);
    private static final byte[] SOUND = write();

    private static final Map<String, Predicate<Row>> FILTERS = Map.of(
            "note = ''", row -> "".equals(row.note()),
            "note >= 'k8'", row -> row.note() != null && row.note().compareTo("k8") >= 0,
            "note IS NULL", row -> row.note() == null,
            "note IS NOT NULL AND id < 4100", row -> row.note() != null && row.id() < 4100,
            "items IS NULL", row -> row.items() == null,
            "id BETWEEN 5990 AND 8010", row -> row.id() >= 5990 && row.id() <= 8010,
            "id IN (8000, 10000, 39999)", row -> List.of(8000, 10000, 39999).contains(row.id()));

    @TempDir
    Path folder;

    private static Row row(int id) {
        String note = id % 37 == 0 ? null : id % (10 * PAGE) == 9001 ? "" : "k" + id / PAGE % 10;
        return new Row(id, note, id % 41 == 0 ? null : List.of(new Item((long) id), new Item(1L)));
    }

    private static byte[] write() {
        try {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            ParquetWriter.to(out, LAYOUT).writeAll(Row.class, ROWS);
            return out.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ForeignFile about(String column) {
        return new ForeignFile(SOUND, column);
    }

    private static Statistics withNulls(Statistics old, long nulls) {
        return Statistics.of(old.type(), nulls, 0, false).withBounds(old.minBytes(), false, old.maxBytes(), false);
    }

    private static Statistics narrowed(Statistics old) {
        return old.withBounds("k0".getBytes(UTF_8), false, "k1".getBytes(UTF_8), false);
    }

    static Stream<Lie> lies() {
        ForeignFile noNulls = about("note")
                .chunks(chunk -> withNulls(chunk, 0))
                .pages(pages -> pages.forEach(page -> page.statistics = withNulls(page.statistics, 0)));
        ForeignFile shifted = about("id").pages(pages -> pages.subList(3, 7).forEach(page -> page.firstRow += 7));
        return Stream.of(
                new Lie(
                        "uncounted lists",
                        ARROW,
                        about("items").chunks(chunk -> withNulls(chunk, 0)).pages(List::clear),
                        "the null count is 0, but 488 values are null"),
                new Lie(
                        "merged bounds",
                        "Polars",
                        about("note").chunks(FalseClaimsTest::narrowed),
                        "the bounds are [k0, k1], but the values span [, k9]"),
                new Lie(
                        "first batch",
                        "parquet-cpp-arrow version 10.0.1",
                        about("note")
                                .chunks(chunk -> withNulls(narrowed(chunk), 3))
                                .pages(List::clear),
                        "the null count is 3"),
                new Lie("no nulls", GO, noNulls, "page 0 in the column index: the null count is 0"),
                new Lie(
                        "only nulls",
                        GO,
                        about("note")
                                .chunks(chunk -> withNulls(chunk, 10 * PAGE))
                                .pages(pages -> pages.get(4).statistics =
                                        Statistics.of(pages.get(4).statistics.type(), PAGE, 0, true)),
                        "page 4 in the column index: the null count is 2000"),
                new Lie(
                        "sizes without headers",
                        ARROW,
                        about("note").pages(pages -> pages.forEach(page -> page.size -= 9)),
                        "the offset index gives page 0"),
                new Lie(
                        "a missing page",
                        ARROW,
                        about("id").pages(pages -> pages.remove(4)),
                        "the offset index has 9 pages, but there are 10"),
                new Lie(
                        "a moved boundary",
                        GO,
                        about("id").pages(pages -> {
                            pages.get(3).size += 5;
                            pages.get(4).offset += 5;
                            pages.get(4).size -= 5;
                        }),
                        "the offset index gives page 3"),
                new Lie("shifted rows", ARROW, shifted, "starts page 3 at row 6007, but it starts at row 6000"),
                new Lie("shifted rows", "unheard-of version 1.0.0", shifted, "starts page 3 at row 6007"),
                new Lie(
                        "stretched rows",
                        ARROW,
                        about("id").pages(pages -> pages.forEach(page -> page.firstRow += page.firstRow / PAGE)),
                        "starts page 1 at row 2001"),
                new Lie(
                        "shifted lists",
                        "hyparquet",
                        about("items").pages(pages -> pages.subList(3, 7).forEach(page -> page.firstRow++)),
                        "starts page 3 at row 6001"));
    }

    @ParameterizedTest
    @MethodSource("lies")
    void scansGiveTheRightRows(Lie lie) throws IOException {
        byte[] file = lie.file().signedBy(lie.writer());
        try (ParquetReader reader =
                ParquetReader.open(InputFile.of(file), ReadOptions.defaults().withThreads(3))) {
            assertRows(reader.scan());
            List<Row> split = new ArrayList<>();
            for (ScanSplit part : reader.scan().offset(7990).limit(14_000).splits()) {
                split.addAll(read(part.scan(name -> InputFile.of(file), ReadOptions.defaults())));
            }
            assertThat(split).isEqualTo(ROWS.subList(7990, 21_990));
        }
    }

    @ParameterizedTest
    @MethodSource("lies")
    void verifyFindsTheClaimWhetherItsWriterIsTrustedOrNot(Lie lie) throws IOException {
        for (String writer : List.of(lie.writer(), "hyparquet", "inlay version 9.0.0")) {
            Run run = inlay(
                    "verify", Files.write(folder.resolve("file"), lie.file().signedBy(writer)));
            assertThat(run.exitCode()).isOne();
            if (!writer.startsWith("inlay") || !lie.finding().contains("page")) {
                assertThat(run.out()).as(writer).contains(lie.finding());
            }
        }
    }

    @ParameterizedTest
    @MethodSource("lies")
    void aCopiedRowGroupKeepsOnlyWhatWasTrusted(Lie lie) throws IOException {
        List<ColumnChunk> chunks = compact(lie.file().signedBy(lie.writer()));
        assertThat(chunks)
                .extracting(each -> ThriftColumnChunk.of(each).foreignEncoder())
                .containsOnly(lie.writer());
        assertThat(chunks.get(0).statistics().hasBounds()).isTrue();
    }

    @ParameterizedTest
    @MethodSource("lies")
    void aRowGroupThatAnEarlyBuildCopiedReadsRightAndIsEncodedAnewByTheNextCompaction(Lie lie) throws IOException {
        byte[] file = lie.file().signedBy(EARLY_INLAY);
        try (ParquetReader reader = ParquetReader.open(InputFile.of(file))) {
            assertRows(reader.scan());
        }
        assertThat(compact(file)).allMatch(chunk -> ThriftColumnChunk.of(chunk).foreignEncoder() == null);
    }

    @Test
    void whereRequestsAreSlowTheIndexOfAnUnprovenWriterIsLeftAside() throws IOException {
        InputFile file =
                InputFile.of(about("id").pages(pages -> pages.get(4).firstRow++).signedBy(GO));
        InputFile slow = new InputFile() {
            @Override
            public String name() {
                return file.name();
            }

            @Override
            public long length() throws IOException {
                return file.length();
            }

            @Override
            public void read(long position, byte[] buffer, int offset, int length) throws IOException {
                file.read(position, buffer, offset, length);
            }

            @Override
            public int requestCostInBytes() {
                return 4096;
            }
        };
        try (ParquetReader reader = ParquetReader.open(slow)) {
            assertRows(reader.scan());
        }
    }

    @ParameterizedTest
    @CsvSource({"Polars", ARROW, GO, "hyparquet", EARLY_INLAY})
    void aSoundFileOfAFaultyWriterPassesAndIsStillPrunedByPage(String writer) throws IOException {
        Path file = Files.write(folder.resolve("file"), about("id").signedBy(writer));
        assertThat(inlay("verify", file).succeeded()).startsWith("OK");
        try (ParquetReader reader = ParquetReader.open(file)) {
            assertThat(reader.scan().where("id = 5").explain().toRead().rows()).isEqualTo(PAGE);
            assertThat(reader.scan().where("note = 'k7'").explain().toRead().rows())
                    .isEqualTo(2 * PAGE);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "hyparquet, 100000, true, true",
        "hyparquet, 2000, true, false",
        "parquet-go version 18.4.0, 100000, false, true",
        "parquet-rs version 40.0.0, 20000, false, true",
        "parquet-mr version 1.15.0, 2000, false, true",
        EARLY_INLAY + ", 20000, true, true"
    })
    void pagesThatStartInsideRowsAreReadInOrder(String writer, int rows, boolean v2, boolean indexed)
            throws IOException {
        Path file = Files.write(folder.resolve("file"), SplitRowsFile.write(rows, v2, indexed, writer));
        try (ParquetReader reader =
                ParquetReader.open(file, ReadOptions.defaults().withThreads(4))) {
            for (int offset : new int[] {0, 333, 334, rows - 1}) {
                int mark = offset * SplitRowsFile.ROW_LENGTH;
                try (BatchReader batches = reader.scan().offset(offset).batches()) {
                    for (Batch batch : batches) {
                        for (int i = 0; i < batch.rowCount(); i++, mark += SplitRowsFile.ROW_LENGTH) {
                            if (!Values.row(batch, i).get("marks").equals(List.of(mark, mark + 1, mark + 2))) {
                                throw new AssertionError("Expected " + mark + " in " + Values.row(batch, i));
                            }
                        }
                    }
                }
                assertThat(mark).isEqualTo(rows * SplitRowsFile.ROW_LENGTH);
            }
        }
        assertThat(inlay("verify", file).failed()).contains("page 1 starts inside row 333");
    }

    @Test
    void aV1PageWithoutAnOffsetIndexMayStartInsideARow() throws IOException {
        Path file = Files.write(folder.resolve("file"), SplitRowsFile.write(2000, false, false, ARROW));
        assertThat(inlay("verify", file).succeeded()).startsWith("OK");
    }

    /** Compacts the file together with one that has no rows, checks the outcome, and returns its chunks. */
    private List<ColumnChunk> compact(byte[] file) throws IOException {
        Files.write(folder.resolve("a.parquet"), file);
        ParquetWriter.to(folder.resolve("b.parquet")).writeAll(Row.class, List.of());
        Compaction.of(folder, WriteOptions.defaults().withRowGroupRows(10 * PAGE))
                .run();
        assertThat(inlay("verify", folder).succeeded()).startsWith("OK: 1 file");
        try (Dataset dataset = Dataset.open(folder)) {
            assertRows(dataset.scan());
        }
        try (Stream<Path> files = Files.list(folder);
                ParquetReader reader =
                        ParquetReader.open(files.filter(path -> path.toString().endsWith(".parquet"))
                                .findAny()
                                .orElseThrow())) {
            return reader.metadata().rowGroups().get(0).chunks();
        }
    }

    private static void assertRows(Scan all) throws IOException {
        assertThat(read(all).equals(ROWS)).as("all rows").isTrue();
        assertThat(read(all.offset(9999).limit(3))).isEqualTo(ROWS.subList(9999, 10_002));
        for (Map.Entry<String, Predicate<Row>> filter : FILTERS.entrySet()) {
            List<Row> expected = ROWS.stream().filter(filter.getValue()).toList();
            Scan scan = all.where(filter.getKey());
            assertThat(scan.count()).as(filter.getKey()).isEqualTo(expected.size());
            assertThat(read(scan).equals(expected)).as(filter.getKey()).isTrue();
        }
    }

    private static List<Row> read(Scan scan) throws IOException {
        try (Stream<Row> rows = scan.records(Row.class)) {
            return rows.toList();
        }
    }
}
