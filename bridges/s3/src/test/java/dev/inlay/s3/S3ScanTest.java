package dev.inlay.s3;

import static dev.inlay.s3.LoopbackS3.error;
import static dev.inlay.s3.LoopbackS3.method;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.MemoryBudget;
import dev.inlay.io.Storage;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.source.ScanSource;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.ColumnVector;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet through a real server. The columns that are not read keep the others further apart than a request costs. */
@Timeout(120)
class S3ScanTest {
    private static final int ROW_GROUP = 100_000;
    private static final int ROWS = 5 * ROW_GROUP;
    private static final LoopbackS3 S3 = new LoopbackS3();
    private static final String URI = S3.uri("events.parquet");

    record Event(long id, long key, long filler, long padding, String country) {
        static Event of(long id) {
            SplittableRandom random = new SplittableRandom(id);
            return new Event(id, random.nextLong(), random.nextLong(), random.nextLong(), "c" + random.nextInt(40));
        }
    }

    private final Rounds rounds = new Rounds();
    private MemoryBudget budget = MemoryBudget.ofBytes(512 << 20);
    private long bytesRead;

    private static Stream<Event> events(long from, long to) {
        return LongStream.range(from, to).mapToObj(Event::of);
    }

    @BeforeAll
    static void write() throws IOException {
        WriteOptions options =
                WriteOptions.defaults().withRowGroupRows(ROW_GROUP).withBloomFilter("key");
        ParquetWriter.to(S3Storage.outputFile(S3.client, URI, false), options).writeAll(Event.class, events(0, ROWS));
    }

    @AfterEach
    void returnsAllMemory() {
        S3.inject(0, any -> false, rounds);
        assertThat(budget.used()).isZero();
    }

    private ReadOptions options(int threads) {
        return ReadOptions.defaults().withThreads(threads).withMemoryBudget(budget);
    }

    /** The ids of the rows, once their other columns are seen to be right. */
    private long[] ids(Scan scan) throws IOException {
        LongStream.Builder ids = LongStream.builder();
        try (BatchReader batches = scan.select("id", "key", "country").batches()) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.rowCount(); row++) {
                    Event expected = Event.of(batch.longs("id").get(row));
                    assertThat(batch.longs("key").get(row) == expected.key()
                                    && batch.binaries("country").string(row).equals(expected.country()))
                            .isTrue();
                    ids.add(expected.id());
                }
            }
            bytesRead = batches.report().bytesRead();
        }
        return ids.build().toArray();
    }

    private long[] read(int threads, UnaryOperator<Scan> query) throws IOException {
        try (ParquetReader file = ParquetReader.open(S3Storage.inputFile(S3.client, URI), options(threads))) {
            return ids(query.apply(file.scan()));
        }
    }

    private long[] readInRounds(int threads, UnaryOperator<Scan> query) throws Exception {
        S3.inject(Integer.MAX_VALUE, method("GET"), rounds);
        return rounds.run(() -> read(threads, query));
    }

    private static long[] idsWhere(LongPredicate wanted) {
        return LongStream.range(0, ROWS).filter(wanted).toArray();
    }

    @Test
    void readsBackEveryRecord() throws IOException {
        try (ParquetReader file = ParquetReader.open(S3Storage.inputFile(S3.client, URI), options(2));
                Stream<Event> read = file.scan().records(Event.class)) {
            assertThat(file.metadata().rowGroups()).hasSize(5);
            assertThat(read.toList().equals(events(0, ROWS).toList())).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void readsThreeFilteredColumnsInThreeRoundTrips(int threads) throws Exception {
        List<Event> sought = Stream.of(30_000, 250_000, 350_000).map(Event::of).toList();
        String keys = sought.get(0).key() + ", " + sought.get(1).key() + ", "
                + sought.get(2).key();
        long[] ids = readInRounds(
                threads,
                scan -> scan.where("id >= 25000 AND country != 'c40' AND country != 'c3' AND key IN (" + keys + ")"));
        assertThat(ids)
                .isNotEmpty()
                .isEqualTo(sought.stream()
                        .filter(event -> !event.country().equals("c3"))
                        .mapToLong(Event::id)
                        .toArray());
        assertThat(S3.requests.size()).isGreaterThan(6);
        assertThat(rounds.count()).isEqualTo(3);
    }

    @Test
    void readsWholeColumnsInTwoRoundTrips() throws Exception {
        assertThat(readInRounds(1, scan -> scan)).isEqualTo(idsWhere(id -> true));
        assertThat(rounds.count()).isEqualTo(2);
    }

    @Test
    void fetchesOnlyNearThePagesThatAnIndexLeaves() throws Exception {
        assertThat(readInRounds(2, scan -> scan.where("id = 150000"))).containsExactly(150_000);
        assertThat(rounds.count()).isLessThanOrEqualTo(3);
        assertThat(bytesRead).isLessThan(1 << 20);
    }

    @Test
    void fetchesOnlyNearTheRowsThatOffsetAndLimitLeave() throws Exception {
        assertThat(readInRounds(2, scan -> scan.offset(250_000).limit(2))).containsExactly(250_000, 250_001);
        assertThat(rounds.count()).isLessThanOrEqualTo(3);
        assertThat(bytesRead).isLessThan(1 << 20);
    }

    @Test
    void staysRightWhenTheBudgetHoldsLessThanARowGroup() throws IOException {
        budget = MemoryBudget.ofBytes(3 << 20);
        assertThat(read(2, scan -> scan.where("country = 'c7'")))
                .isEqualTo(idsWhere(id -> Event.of(id).country().equals("c7")));
    }

    @Test
    void reportsARequestThatFailedAheadOfNeed() throws IOException {
        for (String filter : List.of("id >= 0", "country = 'c7'")) {
            S3.inject(
                    1,
                    request ->
                            request.firstMatchingHeader("Range").orElseThrow().startsWith("bytes=4-"),
                    error(403, "AccessDenied"));
            assertThatThrownBy(() -> read(2, scan -> scan.where(filter).where("id != 7")))
                    .satisfiesAnyOf(
                            e -> assertThat(e).isInstanceOf(AccessDeniedException.class),
                            e -> assertThat(e).hasCauseInstanceOf(AccessDeniedException.class));
        }
    }

    @Test
    void opensManySmallFilesAtOnceAndLetsGoOfThemWhenClosedEarly() throws Exception {
        Storage folder = S3Storage.of(S3.client, S3.uri("small"));
        for (int file = 0; file < 33; file++) {
            ParquetWriter.to(folder.stage("f" + (100 + file)))
                    .writeAll(Event.class, events(10L * file, 10L * file + 10));
        }
        Scan scan = Scan.of(sourceOf(folder), options(1));
        try (BatchReader abandoned = scan.batches()) {
            assertThat(abandoned.next()).isNotNull();
        }
        S3.inject(Integer.MAX_VALUE, method("GET"), rounds);
        assertThat(rounds.run(() -> ids(scan))).isEqualTo(idsWhere(id -> id < 330));
        assertThat(S3.requests).hasSize(33);
        assertThat(rounds.count()).isEqualTo(3);
    }

    private static ScanSource sourceOf(Storage folder) throws IOException {
        List<SourceFile> files = folder.list("").stream()
                .<SourceFile>map(entry -> () -> folder.open(entry))
                .toList();
        try (ParquetReader first = ParquetReader.open(files.get(0).open())) {
            Schema schema = first.schema();
            return new ScanSource() {
                @Override
                public Schema schema() {
                    return schema;
                }

                @Override
                public Listing list(Predicate<Map<String, ColumnVector>> mayMatch) {
                    return new Listing(files, 0);
                }
            };
        }
    }
}
