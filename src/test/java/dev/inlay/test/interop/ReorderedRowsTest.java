package dev.inlay.test.interop;

import static dev.inlay.test.interop.Choices.pick;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.MemoryBudget;
import dev.inlay.concurrent.Workers;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.io.InputFile;
import dev.inlay.io.Storage;
import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.Gather;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows that other threads sort, group and gather come out as one thread would put them. */
class ReorderedRowsTest {
    private static final int BATCH_ROWS = 10_000;
    private static final Executor NEW_THREADS = task -> new Thread(task).start();
    private static final Schema VISITS = Schema.of(
            Field.required("id", Type.int64()),
            Field.required("few", Type.int32()),
            Field.required("key", Type.int64()),
            Field.required("page", Type.string()));

    @Test
    void aGatherPutsRangesOfAnyVectorsInTheirPlaces() throws IOException {
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            Table table = Table.random(random, RandomSchema.PRIMITIVES, 3, 300);
            List<Batch> batches = new ArrayList<>();
            List<Object> taken = new ArrayList<>();
            int[] froms = random.ints(3, 0, 40).toArray();
            int[] tos = random.ints(3, 40, 101).toArray();
            for (int i = 0; i < 3; i++) {
                List<?> rows = table.rows().subList(100 * i, 100 * i + 100);
                Batch untidy = new RandomVectors(random).batch(table.schema(), rows);
                batches.add(random.nextBoolean() ? untidy : untidy.copy());
                taken.addAll(rows.subList(froms[i], tos[i]));
            }
            List<Integer> places =
                    new ArrayList<>(IntStream.range(0, taken.size()).boxed().toList());
            Collections.shuffle(places, random);
            Object[] placed = new Object[taken.size()];
            IntStream.range(0, placed.length).forEach(i -> placed[places.get(i)] = taken.get(i));

            Gather scattering =
                    Gather.ofRanges(froms, tos, places.stream().mapToInt(i -> i).toArray());
            assertThat(rowsOf(scattering, batches)).as("seed " + seed).isEqualTo(Arrays.asList(placed));
            assertThat(rowsOf(Gather.ofRanges(froms, tos), batches))
                    .as("seed " + seed)
                    .isEqualTo(taken);
        }
    }

    private static List<?> rowsOf(Gather gather, List<Batch> batches) throws IOException {
        Batch batch = gather.from(batches, new Workers(1, null));
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (BatchWriter out = ParquetWriter.to(file).batches(batch.schema())) {
            out.write(batch);
            out.commit();
        }
        try (ParquetReader reader = ParquetReader.open(InputFile.of(file.toByteArray()))) {
            return Table.read(reader.scan()).rows();
        }
    }

    enum Keys {
        ALL_EQUAL,
        THREE_VALUES,
        AROUND_ZERO,
        ASCENDING,
        DESCENDING,
        MULTIPLES,
        ANY_MAGNITUDE;

        long next(int row, Random random) {
            return switch (this) {
                case ALL_EQUAL -> 7;
                case THREE_VALUES -> pick(random, List.of(Long.MIN_VALUE, 0L, Long.MAX_VALUE));
                case AROUND_ZERO -> random.nextInt(-3000, 3000);
                case ASCENDING -> row / 3;
                case DESCENDING -> -row / 3;
                case MULTIPLES -> (long) random.nextInt() << 20;
                case ANY_MAGNITUDE -> random.nextLong() >> random.nextInt(64);
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSortOfManyChunksIsStableInMemoryAndOnDisk(Keys kind) throws IOException {
        Random random = new Random(1);
        long[] keys = IntStream.range(0, 140_000)
                .mapToLong(row -> kind.next(row, random))
                .toArray();
        long[] expected = IntStream.range(0, keys.length)
                .boxed()
                .sorted(Comparator.<Integer>comparingLong(row -> keys[row]).thenComparing(row -> few(row, 5)))
                .mapToLong(row -> row)
                .toArray();
        for (long budget : new long[] {1 << 30, 8 << 20}) {
            Storage storage = write(keys, 5, 4, budget, writer -> writer.sortBy("key", "few"));
            assertThat(ids(storage)).isEqualTo(expected);
        }
    }

    enum Layout {
        SORTED,
        FEW_PARTITIONS,
        MANY_PARTITIONS,
        SORTED_PARTITIONS;

        DatasetWriter apply(DatasetWriter writer) {
            return switch (this) {
                case SORTED -> writer.sortBy("page", "key");
                case FEW_PARTITIONS, MANY_PARTITIONS -> writer.partitionBy("few");
                case SORTED_PARTITIONS -> writer.partitionBy("few").sortBy("key");
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void filesHaveTheSameBytesWhateverTheThreadCount(Layout layout) throws IOException {
        // Few partitions get their first rows early, once 16 MiB have come.
        long[] keys = new Random(2)
                .longs(layout == Layout.FEW_PARTITIONS ? 700_000 : 150_000, 0, 5000)
                .toArray();
        int partitions = layout == Layout.MANY_PARTITIONS ? 40 : 3;
        UnaryOperator<DatasetWriter> settings = writer -> layout.apply(writer).targetFileSize(60_000);

        Storage alone = write(keys, partitions, 1, 1 << 30, settings);
        Storage together = write(keys, partitions, 7, 1 << 30, settings);

        assertThat(files(together)).hasSizeGreaterThan(3).containsExactlyElementsOf(files(alone));
        assertThat(LongStream.of(ids(together)).sorted().toArray())
                .isEqualTo(LongStream.range(0, keys.length).toArray());
    }

    private static int few(int row, int values) {
        return ((row * 0x9E37_79B9) >>> 8) % values;
    }

    private static Storage write(
            long[] keys, int fewValues, int threads, long bytes, UnaryOperator<DatasetWriter> settings)
            throws IOException {
        Storage storage = Storage.inMemory();
        MemoryBudget budget = MemoryBudget.ofBytes(bytes);
        WriteOptions options = WriteOptions.defaults()
                .withThreads(threads)
                .withExecutor(NEW_THREADS)
                .withMemoryBudget(budget);
        BinaryVector pages = BinaryVector.ofStrings(
                IntStream.range(0, 90).mapToObj(page -> "/articles/" + page).toArray(String[]::new));
        // The same arrays serve every batch, as the caller may have it.
        long[] ids = new long[BATCH_ROWS];
        int[] few = new int[BATCH_ROWS];
        long[] someKeys = new long[BATCH_ROWS];
        int[] pageIds = new int[BATCH_ROWS];
        try (BatchWriter out =
                settings.apply(DatasetWriter.to(storage, options)).batches(VISITS)) {
            for (int first = 0; first < keys.length; first += BATCH_ROWS) {
                for (int i = 0; i < BATCH_ROWS; i++) {
                    ids[i] = (long) first + i;
                    few[i] = few(first + i, fewValues);
                    someKeys[i] = keys[first + i];
                    pageIds[i] = few(first + i, 1 + first / BATCH_ROWS);
                }
                out.write(Batch.of(
                        VISITS,
                        LongVector.of(ids),
                        IntVector.of(few),
                        LongVector.of(someKeys),
                        BinaryVector.ofIds(pages, pageIds, BATCH_ROWS, null)));
                if (first % (20 * BATCH_ROWS) == 0) {
                    out.putMetadata("offset", Integer.toString(first));
                }
            }
            out.commit();
        }
        assertThat(budget.used()).isZero();
        return storage;
    }

    private static long[] ids(Storage storage) throws IOException {
        LongStream.Builder ids = LongStream.builder();
        try (Dataset dataset = Dataset.open(storage)) {
            dataset.scan()
                    .select("id")
                    .forEachBatch(batch -> Arrays.stream(batch.longs(0).array(), 0, batch.rowCount())
                            .forEach(ids));
        }
        return ids.build().toArray();
    }

    private static List<byte[]> files(Storage storage) throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (Storage.Entry entry : storage.listRecursively("")) {
            if (entry.key().endsWith(".parquet")) {
                try (InputFile file = storage.open(entry.key())) {
                    byte[] bytes = new byte[(int) file.length()];
                    file.read(0, bytes, 0, bytes.length);
                    files.add(bytes);
                }
            }
        }
        return files;
    }
}
