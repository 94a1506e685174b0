package dev.inlay.s3;

import static dev.inlay.s3.LoopbackS3.error;
import static dev.inlay.s3.LoopbackS3.method;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.MemoryBudget;
import dev.inlay.dataset.Dataset;
import dev.inlay.io.InputFile;
import dev.inlay.io.Storage;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.reader.Aggregate;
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
import dev.inlay.writer.RecordWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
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
import org.junit.jupiter.params.provider.CsvSource;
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
        assertThat(rounds.count()).isEqualTo(2);

        Rounds limited = new Rounds();
        S3.inject(Integer.MAX_VALUE, method("GET"), limited);
        assertThat(limited.run(() -> ids(scan.limit(325)))).isEqualTo(idsWhere(id -> id < 325));
        assertThat(limited.count()).isLessThan(16);
    }

    /** Counts all requests, those for opening too. */
    private <T> T inRounds(String uri, Job<T> job) throws Exception {
        S3.inject(Integer.MAX_VALUE, any -> true, rounds);
        return rounds.run(() -> {
            try (ParquetReader file = ParquetReader.open(S3Storage.inputFile(S3.client, uri), options(2))) {
                return job.on(file.scan());
            }
        });
    }

    private interface Job<T> {
        T on(Scan scan) throws IOException;
    }

    @Test
    void looksUpAKeyInFourRoundTripsEvenIfTheFooterTakesTwo() throws Exception {
        String uri = S3.uri("long-footer.parquet");
        WriteOptions layout = WriteOptions.defaults().withRowGroupRows(50_000).withBloomFilter("key");
        try (RecordWriter<Event> out = ParquetWriter.to(S3Storage.outputFile(S3.client, uri, false), layout)
                .records(Event.class)) {
            out.putMetadata("notes", "x".repeat(S3InputFile.TAIL));
            for (Event event : events(0, 150_000).toList()) {
                out.write(event);
            }
            out.commit();
        }
        Event sought = Event.of(120_000);
        List<Event> found =
                inRounds(uri, scan -> scan.where("key = " + sought.key()).toList(Event.class));
        assertThat(found).containsExactly(sought);
        assertThat(rounds.count()).isEqualTo(4);
    }

    @Test
    void collectsInTwoRoundTrips() throws Exception {
        long[] rows = inRounds(
                URI,
                scan -> scan.collect(() -> new long[1], (count, batch) -> count[0] += batch.rowCount(), (a, b) ->
                        new long[] {a[0] + b[0]}));
        assertThat(rows).containsExactly(ROWS);
        assertThat(rounds.count()).isEqualTo(2);
    }

    @Test
    void takesRowsOfAllRowGroupsInTwoRoundTrips() throws Exception {
        long[] positions = {450_000, 7, 250_000, 150_000, 350_000};
        assertThat(this.<long[]>inRounds(URI, scan -> ids(scan.take(positions))))
                .isEqualTo(positions);
        assertThat(rounds.count()).isEqualTo(2);
    }

    @Test
    void aggregatesInTwoRoundTrips() throws Exception {
        record Group(String country, long total) {}
        List<Group> groups = inRounds(
                URI,
                scan -> scan.groupBy("country")
                        .aggregate(Aggregate.sum("id").as("total"))
                        .toList(Group.class));
        assertThat(groups.stream().mapToLong(Group::total).sum()).isEqualTo((long) ROWS * (ROWS - 1) / 2);
        assertThat(rounds.count()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"id, 3", "key, 5"})
    void findsTheTopRowsInFewerRoundTripsThanOneForEachRowGroup(String column, int roundTrips) throws Exception {
        long[] expected = events(0, ROWS)
                .sorted(Comparator.comparingLong(column.equals("id") ? Event::id : Event::key))
                .limit(3)
                .mapToLong(Event::id)
                .toArray();
        assertThat(this.<long[]>inRounds(URI, scan -> ids(scan.top(3, column)))).isEqualTo(expected);
        assertThat(rounds.count()).isLessThanOrEqualTo(roundTrips);
    }

    @Test
    void readsEachSmallFileOfADatasetOnce() throws Exception {
        Storage folder = S3Storage.of(S3.client, S3.uri("once"));
        for (int file = 0; file < 40; file++) {
            ParquetWriter.to(folder.stage("f" + (100 + file))).writeAll(Event.class, events(file, file + 1));
        }
        S3.inject(Integer.MAX_VALUE, any -> true, rounds);
        long[] ids = rounds.run(() -> {
            try (Dataset dataset = Dataset.open(folder, options(2))) {
                return ids(dataset.scan());
            }
        });
        assertThat(ids).isEqualTo(idsWhere(id -> id < 40));
        assertThat(S3.count(request -> request.encodedPath().contains("/once/f")))
                .isEqualTo(40);
        // Five are for the listing, and for the journal before and after it.
        assertThat(rounds.count()).isEqualTo(6);

        budget = MemoryBudget.ofBytes(256 << 10);
        S3.inject(0, any -> false, rounds);
        try (Dataset dataset = Dataset.open(folder, options(2))) {
            assertThat(budget.used()).isLessThanOrEqualTo(budget.limit() / 4);
            assertThat(ids(dataset.scan())).isEqualTo(ids);
        }
        assertThat(S3.count(request -> request.encodedPath().contains("/once/f")))
                .isBetween(41L, 79L);
    }

    @Test
    void looksAheadPastFilesThatTheirFootersRuleOut() throws Exception {
        Storage folder = S3Storage.of(S3.client, S3.uri("sparse"));
        List<SourceFile> files = new ArrayList<>();
        for (int id = 0; id < 5; id++) {
            ParquetWriter.to(folder.stage("f" + id)).writeAll(Event.class, events(id, id + 1));
        }
        List<Storage.Entry> entries = folder.list("");
        for (Storage.Entry entry : entries.subList(1, 5)) {
            files.add(withFooter(folder, entry));
            files.addAll(Collections.nCopies(100, withFooter(folder, entries.get(0))));
        }
        Scan scan = Scan.of(sourceOf(files), options(1)).where("id > 0");
        S3.inject(Integer.MAX_VALUE, method("GET"), rounds);
        assertThat(rounds.run(() -> ids(scan))).containsExactly(1, 2, 3, 4);
        assertThat(S3.requests).hasSize(4);
        assertThat(rounds.count()).isEqualTo(1);
    }

    private static SourceFile withFooter(Storage folder, Storage.Entry entry) throws IOException {
        try (ParquetReader file = ParquetReader.open(folder.open(entry))) {
            return new SourceFile() {
                @Override
                public InputFile open() throws IOException {
                    return folder.open(entry);
                }

                @Override
                public FileMetadata metadata() {
                    return file.metadata();
                }
            };
        }
    }

    private static ScanSource sourceOf(Storage folder) throws IOException {
        return sourceOf(folder.list("").stream()
                .<SourceFile>map(entry -> () -> folder.open(entry))
                .toList());
    }

    private static ScanSource sourceOf(List<SourceFile> files) throws IOException {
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
