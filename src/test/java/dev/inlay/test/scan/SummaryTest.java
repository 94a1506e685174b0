package dev.inlay.test.scan;

import static dev.inlay.reader.Aggregate.avg;
import static dev.inlay.reader.Aggregate.count;
import static dev.inlay.reader.Aggregate.max;
import static dev.inlay.reader.Aggregate.min;
import static dev.inlay.reader.Aggregate.sum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.inlay.InvalidValueException;
import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.SchemaException;
import dev.inlay.dataset.Dataset;
import dev.inlay.io.InputFile;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanReport;
import dev.inlay.reader.source.ScanSource;
import dev.inlay.reader.source.SkippedRows;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.ColumnVector;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What aggregates and top read, refuse and give at the edges. */
class SummaryTest {
    private static final int ROWS = 6000;
    private static final byte[] VISITS = Tables.write(
            Tables.VISITS,
            ROWS,
            Tables::visit,
            WriteOptions.defaults().withRowGroupRows(2000).withPageRows(100));

    record Total(String city, long count, double sumScore) {}

    private record Copies(SourceFile visits, int count) implements ScanSource {
        @Override
        public Schema schema() {
            return Tables.VISITS;
        }

        @Override
        public Listing list(Predicate<Map<String, ColumnVector>> mayMatch) {
            return new Listing(Collections.nCopies(count, visits), 0);
        }
    }

    private static Scan scan(Schema schema, byte[] file, ReadOptions options) {
        return Scan.of(new ListedFiles(schema, false, List.of(new ListedFiles.Entry(file, SkippedRows.NONE))), options);
    }

    private static Scan visits() {
        return scan(Tables.VISITS, VISITS, ReadOptions.defaults());
    }

    /** A column {@code v} in row groups of two rows. */
    private static Scan column(Type type, Object... values) {
        return column(type, Arrays.asList(values), 2, ReadOptions.defaults());
    }

    private static Scan column(Type type, List<?> values, int rowGroupRows, ReadOptions options) {
        Schema schema = Schema.of(Field.optional("v", type));
        WriteOptions layout = WriteOptions.defaults().withRowGroupRows(rowGroupRows);
        return scan(
                schema,
                Tables.write(schema, values.size(), row -> Collections.singletonMap("v", values.get(row)), layout),
                options);
    }

    private static List<Object> values(Scan scan) throws IOException {
        List<Object> values = new ArrayList<>();
        Tables.rows(scan).forEach(row -> values.addAll(row.values()));
        return values;
    }

    private static ScanReport report(Scan scan) throws IOException {
        try (BatchReader batches = scan.batches()) {
            batches.forEach(batch -> {});
            return batches.report();
        }
    }

    @Test
    void countsAndExtremesComeFromTheFooter() throws IOException {
        Scan scan = visits().aggregate(count(), count("city"), min("id"), max("id"), max("city"));
        assertThat(values(scan)).containsExactly(6000L, 5454L, 0L, 11_998L, "city8");
        assertThat(report(scan).bytesRead()).isZero();
    }

    @Test
    void onlyTheRowGroupThatAFilterCutsIsRead() throws IOException {
        Scan scan = visits().where("id >= 1001").aggregate(count(), min("id"), max("id"));
        assertThat(values(scan)).containsExactly(5499L, 1002L, 11_998L);
        assertThat(report(scan).rowGroupsRead()).isOne();
    }

    @Test
    void aTruncatedBoundIsNeverAResult() throws IOException {
        String low = "a".repeat(5000);
        String high = "z".repeat(5000);
        assertThat(values(column(Type.string(), high, low).aggregate(min("v"), max("v"))))
                .containsExactly(low, high);
        assertThat(values(column(Type.string(), high + 1, high + 3, high + 2)
                        .groupBy("v")
                        .aggregate()))
                .containsExactly(high + 1, high + 2, high + 3);
    }

    @Test
    void zerosAndNaNsAreThoseOfTheRowsNotOfTheBounds() throws IOException {
        assertThat(values(column(Type.float64(), 0.0, 1.0).aggregate(min("v")))).containsExactly(0.0);
        assertThat(values(column(Type.float64(), -1.0, -0.0).aggregate(max("v"))))
                .containsExactly(-0.0);
        Scan all = column(Type.float64(), 0.0, Double.longBitsToDouble(-1), null, -0.0, Double.NaN, 2.0);
        assertThat(values(all.aggregate(min("v"), max("v"), sum("v")))).containsExactly(-0.0, Double.NaN, Double.NaN);
        assertThat(values(all.groupBy("v").aggregate(count())))
                .containsExactly(0.0, 2L, 2.0, 1L, Double.NaN, 2L, null, 1L);
        assertThat(values(all.top(9, "v"))).containsExactly(0.0, -0.0, 2.0, Double.NaN, Double.NaN, null);
    }

    @Test
    void noRowsGiveOneRowWithoutKeysAndNoneWithThem() throws IOException {
        Scan none = visits().where("id < 0");
        assertThat(values(none.aggregate(count(), sum("id"), avg("score"), min("city"))))
                .containsExactly(0L, null, null, null);
        assertThat(values(none.groupBy("city").aggregate(count()))).isEmpty();
        assertThat(values(none.top(3, "id"))).isEmpty();
    }

    @Test
    void onlyTheFinalSumMustFit() throws IOException {
        long most = Long.MAX_VALUE;
        assertThat(values(column(Type.int64(), most, most, most, -most, -most).aggregate(sum("v"))))
                .containsExactly(most);
        Scan over = column(Type.int64(), most, 1L);
        assertThatThrownBy(() -> values(over.aggregate(sum("v"))))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("9223372036854775808, which does not fit int64");
        assertThat(values(over.aggregate(avg("v")))).containsExactly(0x1p62);
        assertThat(values(over.as(Schema.of(Field.optional("v", Type.decimal(38, 0))))
                        .aggregate(sum("v"))))
                .containsExactly(new BigDecimal("9223372036854775808"));

        BigDecimal nines = new BigDecimal("9".repeat(38));
        assertThat(values(column(Type.decimal(38, 0), nines, nines, nines.negate())
                        .aggregate(sum("v"))))
                .containsExactly(nines);
        assertThatThrownBy(() -> values(
                        column(Type.decimal(38, 0), nines, BigDecimal.ONE).aggregate(sum("v"))))
                .isInstanceOf(InvalidValueException.class);
    }

    @Test
    void aSumOfDoublesIsTheNearestToTheExactOneInAnyOrder() throws IOException {
        Random random = new Random(14);
        for (int spread : List.of(1, 40, 120, 2000)) {
            List<Double> numbers = new ArrayList<>();
            for (int i = 0; i < 300; i++) {
                double large = Math.scalb(random.nextGaussian(), random.nextInt(spread) - spread / 2);
                numbers.addAll(
                        List.of(large, -large, Math.scalb(random.nextGaussian(), -spread / 2 - random.nextInt(60))));
            }
            BigDecimal exact = numbers.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
            for (int threads : List.of(1, 5)) {
                Collections.shuffle(numbers, random);
                Scan scan = column(
                        Type.float64(), numbers, 50, ReadOptions.defaults().withThreads(threads));
                assertThat(values(scan.aggregate(sum("v")))).containsExactly(Double.parseDouble(exact.toString()));
            }
        }
        double most = Double.MAX_VALUE;
        assertThat(values(column(Type.float64(), most, most, -most).aggregate(sum("v"))))
                .containsExactly(most);
        assertThat(values(column(Type.float64(), most, most).aggregate(sum("v"), avg("v"))))
                .containsExactly(Double.POSITIVE_INFINITY, most);
        assertThat(values(column(Type.float64(), -1.0, -0x1p-53, -0x1p-500).aggregate(sum("v"))))
                .containsExactly(-1 - 0x1p-52);
    }

    @Test
    void nullsAndKeysThatComeLateAmongFamiliarOnesGetTheirOwnGroups() throws IOException {
        List<Long> keys = new ArrayList<>();
        // Most of these agree with a familiar key in their low bits.
        List<Long> late = Arrays.asList(null, 9L, 5L + 8192, 5L - 8192, 5L + (1L << 32), 5L + Long.MIN_VALUE, null);
        for (Long key : late) {
            for (int i = 0; i < 4 * 1024; i++) {
                keys.add(i == 3500 ? key : Long.valueOf(5 + i % 2));
            }
        }
        ReadOptions options = ReadOptions.defaults().withThreads(1).withBatchRows(1024);
        Scan groups =
                column(Type.int64(), keys, keys.size(), options).groupBy("v").aggregate(count());
        assertThat(values(groups.select("v")))
                .containsExactly(5L + Long.MIN_VALUE, 5L - 8192, 5L, 6L, 9L, 5L + 8192, 5L + (1L << 32), null);
        assertThat(values(groups.select("count"))).containsExactly(1L, 1L, 7L * 2047, 7L * 2048, 1L, 1L, 1L, 2L);
    }

    @Test
    void manyGroupsAreMergedWithinTheBudgetOrRefused() throws IOException {
        List<Long> keys = new Random(3).longs(120_000, 0, 40_000).boxed().toList();
        List<Long> distinct = keys.stream().distinct().sorted().toList();
        for (int threads : List.of(1, 8)) {
            MemoryBudget enough = MemoryBudget.ofBytes(8 << 20);
            ReadOptions options = ReadOptions.defaults().withThreads(threads);
            Scan groups = column(Type.int64(), keys, 10_000, options.withMemoryBudget(enough))
                    .groupBy("v")
                    .aggregate(count());
            assertThat(values(groups.select("v"))).isEqualTo(distinct);
            assertThat(values(groups.aggregate(sum("count")))).containsExactly(120_000L);

            MemoryBudget small = MemoryBudget.ofBytes(2 << 20);
            Scan refused = column(Type.int64(), keys, 10_000, options.withMemoryBudget(small))
                    .groupBy("v")
                    .aggregate(count());
            assertThatThrownBy(() -> values(refused))
                    .isInstanceOf(LimitExceededException.class)
                    .hasMessageContainingAll("too many groups", "withMemoryBudget");
            assertThat(enough.used() + small.used()).isZero();
        }
    }

    @Test
    void topOfAClusteredColumnReadsOnePageOfEachColumn() throws IOException {
        Scan top = visits().select("id", "token").top(10, "id desc");
        assertThat(Tables.rows(top).get(9))
                .isEqualTo(
                        Map.of("id", 11_980L, "token", Tables.visit(ROWS - 10).get("token")));
        assertThat(report(top).pagesRead()).as("with dictionaries").isBetween(3L, 6L);
        assertThat(report(visits().select("id").top(10, "id")).pagesRead()).isBetween(1L, 2L);
    }

    @Test
    void topOfScatteredValuesReadsFewPages() throws IOException {
        assertThat(report(visits().select("score").top(2, "score desc")).pagesRead())
                .isLessThan(ROWS / 100 / 4);
    }

    @Test
    void tiesInTopNeedNoMorePages() throws IOException {
        Scan top = visits().select("city").top(3, "city");
        assertThat(values(top)).containsExactly("city0", "city0", "city0");
        assertThat(report(top).rows()).isEqualTo(3);
        assertThat(report(top).pagesRead()).as("a dictionary and a page").isEqualTo(2);
    }

    @Test
    void aResultIsAScanLikeAnyOther() throws IOException {
        Scan totals = visits().groupBy("CITY").aggregate(count(), sum("score"));
        assertThat(totals.schema().fields()).extracting(Field::name).containsExactly("city", "count", "sum_score");
        assertThat(totals.where("count < 600").toList(Total.class))
                .extracting(Total::city, Total::count)
                .containsExactly(tuple(null, 546L));
        assertThat(values(totals.take(4, 0).select("city"))).containsExactly("city8", "city0");
        assertThat(values(visits().take(7, 5, 7).top(2, "id desc").select("id")))
                .containsExactly(14L, 14L);

        Schema other = Schema.of(Field.optional("count", Type.decimal(20, 1)), Field.optional("missing", Type.date()));
        assertThat(values(totals.as(other).offset(5))).containsExactly(new BigDecimal("546.0"), null);

        ByteArrayOutputStream file = new ByteArrayOutputStream();
        Scan exact = visits().as(Schema.of(Field.required("id", Type.decimal(22, 2))))
                .groupBy("id")
                .aggregate(sum("id"), max("id"));
        ParquetWriter.to(file).writeAll(exact);
        try (ParquetReader written = ParquetReader.open(ByteBuffer.wrap(file.toByteArray()))) {
            assertThat(values(written.scan())).hasSize(3 * ROWS).isEqualTo(values(exact));
        }
    }

    @Test
    void aPartOfAListIsSelectedAfterTop() throws IOException {
        Scan top = visits().top(40, "id");
        assertThat(Tables.rows(top.select("stops.gate")))
                .isEqualTo(Tables.rows(visits().select("stops.gate").limit(40)));
        assertThat(Tables.rows(top.top(40, "id"))).isEqualTo(Tables.visits(0, 40));
        assertThat(values(top.aggregate(count("stops")))).containsExactly(36L);
    }

    @Test
    void mapsAndNestedListsComeThroughSeveralSteps() throws IOException {
        Schema schema = Schema.of(
                Field.required("id", Type.int64()),
                Field.optional("stock", Type.map(Type.string(), Type.list(Type.list(Type.int32())))));
        IntFunction<Map<String, Object>> row =
                i -> Map.of("id", (long) i, "stock", Map.of("k" + i, List.of(List.of(i), List.of())));
        Scan scan = scan(schema, Tables.write(schema, 9, row, WriteOptions.defaults()), ReadOptions.defaults());
        assertThat(Tables.rows(scan.top(3, "id desc").top(2, "id"))).containsExactly(row.apply(6), row.apply(7));
    }

    @Test
    void explainTellsEachStep() throws IOException {
        Scan scan = visits().where("id < 10")
                .groupBy("city")
                .aggregate(sum("score").as("total"))
                .where("total > 1")
                .top(2, "total desc");
        assertThat(scan.explain().toString()).startsWith("""
                Columns: city, score
                Filter:  id < 10
                Tests:   id
                Then:    groupBy(city).aggregate(sum(score) as total)
                Columns: city, total
                Filter:  total > 1
                Tests:   total
                Then:    top(2, total desc)
                """);
        assertThat(scan.explain().toRead().rows()).isEqualTo(100);
    }

    @Test
    void partitionsAreCountedFromFootersAndStillCompareAsNumbers(@TempDir Path folder) throws IOException {
        for (String month : List.of("01", "02", "10")) {
            Files.write(Files.createDirectory(folder.resolve("month=" + month)).resolve("part.parquet"), VISITS);
        }
        try (Dataset dataset = Dataset.open(folder)) {
            Scan months = dataset.scan().groupBy("month").aggregate(count(), max("id"));
            assertThat(values(months.where("month >= 2"))).containsExactly("02", 6000L, 11_998L, "10", 6000L, 11_998L);
            assertThat(report(months).bytesRead()).isZero();
            assertThat(values(
                            dataset.scan().top(3, "id desc").where("month < 10").select("month")))
                    .containsExactly("01", "02");
        }
    }

    @Test
    void closingAResultCancelsTheReadingOfItsInput() throws Exception {
        MemoryBudget budget = MemoryBudget.ofBytes(64 << 20);
        CountDownLatch begun = new CountDownLatch(1);
        AtomicInteger opened = new AtomicInteger();
        SourceFile file = () -> {
            opened.incrementAndGet();
            begun.countDown();
            return InputFile.of(VISITS);
        };
        Scan scan = Scan.of(new Copies(file, 100_000), ReadOptions.defaults().withMemoryBudget(budget));
        BatchReader result = scan.aggregate(sum("score")).batches();
        CompletableFuture<?> reading = CompletableFuture.runAsync(result::next, task -> new Thread(task).start());
        begun.await();
        result.close();
        assertThatThrownBy(reading::get).hasCauseInstanceOf(IllegalStateException.class);
        assertThat(opened.get()).isLessThan(100_000);
        assertThat(budget.used()).isZero();
    }

    @Test
    void aFailureOfAnyReadComesOutAndLeavesNothingBooked() throws IOException {
        MemoryBudget budget = MemoryBudget.ofBytes(64 << 20);
        CountingFile input = new CountingFile(VISITS);
        SourceFile file = () -> input;
        Scan all = Scan.of(new Copies(file, 1), ReadOptions.defaults().withMemoryBudget(budget));
        for (Scan scan : List.of(all.top(3, "score desc"), all.groupBy("city").aggregate(sum("score")))) {
            input.reset();
            input.failRead(-1);
            assertThat(values(scan)).isNotEmpty();
            for (int read = input.reads() - 1; read >= 0; read--) {
                input.reset();
                input.failRead(read);
                assertThatThrownBy(() -> scan.forEachBatch(batch -> {}))
                        .isInstanceOf(IOException.class)
                        .hasMessageContaining("injected");
                assertThat(budget.used()).isZero();
            }
        }
    }

    @Test
    void mistakesAreRefusedByTheCallThatMakesThem() {
        Scan scan = visits();
        assertThatThrownBy(() -> scan.aggregate(sum("city")))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("need numbers");
        assertThatThrownBy(() -> scan.aggregate(max("stops.minute")))
                .hasMessageContaining("inside the list or map stops");
        assertThatThrownBy(() -> scan.groupBy("stops")).hasMessageContaining("cannot be compared");
        assertThatThrownBy(() -> scan.groupBy("town")).isInstanceOf(SchemaException.class);
        assertThatThrownBy(() -> scan.aggregate(count(), count())).hasMessageContaining("two columns 'count'");
        assertThatThrownBy(scan::aggregate).hasMessageContaining("nothing to compute");
        assertThatThrownBy(() -> scan.top(-1, "id")).isInstanceOf(IllegalArgumentException.class);
        for (String order : List.of("", "id,", "id descending", "id desc city", "id nulls", "\"id")) {
            assertThatThrownBy(() -> scan.top(1, order), order).hasMessageContaining("[ASC | DESC]");
        }
        assertThatThrownBy(() -> scan.top(1, "id").splits()).hasMessageContaining("split the scan before");
        assertThatThrownBy(() -> scan.top(1, "id").withRowNumber("pos")).hasMessageContaining("before that step");
    }
}
