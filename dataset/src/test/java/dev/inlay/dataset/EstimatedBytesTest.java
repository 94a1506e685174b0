package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.bytes;
import static dev.inlay.dataset.Fixtures.row;
import static dev.inlay.dataset.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.inlay.MemoryBudget;
import dev.inlay.io.Storage;
import dev.inlay.writer.EncodingPolicy;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import dev.inlay.writer.WriteOptions;
import dev.inlay.writer.WriteTarget;
import dev.inlay.writer.WrittenFile;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A writer that is asked after every row, and then committed, has written about as much as it last said. */
class EstimatedBytesTest {
    private static final WriteOptions DEFAULTS = WriteOptions.defaults();

    enum Data {
        NOISE(70_000, "required int64 a; required double b;"),
        SMALL_NUMBERS(140_000, "required int64 a; optional int32 b; required double c; required int64 d;"),
        TEXT(45_000, "required binary a (STRING); optional binary b (STRING);"),
        LARGE_DICTIONARY(140_000, "required binary a (STRING); required int64 b;"),
        LISTS(100_000, "required int64 a; optional group b (LIST) { repeated group list { optional int32 element; } }"),
        TURNING_TO_NOISE(130_000, "required int64 a; required int64 b; required int64 c;"),
        TURNING_TO_ZEROS(115_000, "required int64 a; required int64 b; required int64 c;");

        final String fields;

        /** Enough for 1 MiB. */
        final int rows;

        Data(int rows, String fields) {
            this.rows = rows;
            this.fields = "required int32 k;" + fields;
        }

        List<Object> next(long i, SplittableRandom random) {
            int k = random.nextInt(40);
            return switch (this) {
                case NOISE -> row(k, random.nextLong(), random.nextDouble());
                case SMALL_NUMBERS ->
                    row(
                            k,
                            random.nextLong(1_000_000),
                            i % 3 == 0 ? null : random.nextInt(500),
                            random.nextInt(100_000) / 100.0,
                            i * 1000 + random.nextInt(1000));
                case TEXT ->
                    row(
                            k,
                            new UUID(random.nextLong(), random.nextLong()).toString(),
                            "https://example.com/item/" + random.nextInt(1 << 20));
                case LARGE_DICTIONARY ->
                    row(k, "customer number " + random.nextInt(30_000) * 7919L, random.nextLong(1L << 40));
                case LISTS ->
                    row(k, i, random.ints(random.nextInt(12), 0, 5000).boxed().toList());
                case TURNING_TO_ZEROS ->
                    i < 60_000 ? row(k, i, random.nextLong(), random.nextLong()) : row(k, i, 0L, 0L);
                case TURNING_TO_NOISE ->
                    i < 60_000 ? row(k, i, 0L, 0L) : row(k, i, random.nextLong(), random.nextLong());
            };
        }
    }

    enum Output {
        FILE,
        MODERN_FILE,
        SMALL_ROW_GROUPS,
        SORTED_FILE,
        SPILLING_Z_ORDER,
        SMALL_FILES,
        PARTITIONS,
        SORTED_PARTITIONS;

        WriteTarget in(Storage storage) throws IOException {
            return switch (this) {
                case FILE -> ParquetWriter.to(storage.replace("f"));
                case MODERN_FILE ->
                    ParquetWriter.to(storage.replace("f"), DEFAULTS.withEncodingPolicy(EncodingPolicy.MODERN));
                case SMALL_ROW_GROUPS ->
                    ParquetWriter.to(
                            storage.replace("f"), DEFAULTS.withRowGroupRows(200).withBloomFilter("a"));
                case SORTED_FILE -> ParquetWriter.to(storage.replace("f")).sortBy("a");
                case SPILLING_Z_ORDER ->
                    ParquetWriter.to(storage.replace("f"), DEFAULTS.withMemoryBudget(MemoryBudget.ofBytes(16 << 20)))
                            .zOrderBy("a", "k");
                case SMALL_FILES -> DatasetWriter.to(storage).targetFileSize(400_000);
                case PARTITIONS -> DatasetWriter.to(storage).partitionBy("k");
                case SORTED_PARTITIONS ->
                    DatasetWriter.to(storage).partitionBy("k").sortBy("a");
            };
        }
    }

    static Stream<Arguments> cases() {
        return Stream.of(Data.values())
                .flatMap(data -> Stream.of(Output.values()).map(to -> Arguments.of(data, to)));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void itIsWithinATenthOfTheFinalSize(Data data, Output output) throws IOException {
        SplittableRandom random =
                new SplittableRandom(data.name().hashCode() + output.name().hashCode());
        int rows = data.rows + random.nextInt(data.rows / 3);
        try (RowWriter out = output.in(Storage.inMemory()).rows(schema(data.fields))) {
            for (int i = 0; i < rows; i++) {
                out.write(data.next(i, random));
                out.estimatedBytes();
            }
            long estimate = out.estimatedBytes();
            long size = out.commit().stream().mapToLong(WrittenFile::size).sum();

            assertThat(size).isGreaterThan(1 << 20);
            assertThat(estimate).isCloseTo(size, withinPercentage(10));
            assertThat(out.estimatedBytes()).isEqualTo(size);
        }
    }

    @ParameterizedTest
    @EnumSource(Data.class)
    void askingChangesNoByteOfAFile(Data data) throws IOException {
        for (Output output : List.of(Output.MODERN_FILE, Output.SORTED_FILE)) {
            assertThat(file(data, output, true)).isEqualTo(file(data, output, false));
        }
    }

    private static byte[] file(Data data, Output output, boolean asks) throws IOException {
        Storage storage = Storage.inMemory();
        SplittableRandom random = new SplittableRandom(1);
        try (RowWriter out = output.in(storage).rows(schema(data.fields))) {
            for (long i = 0; i < 50_000; i++) {
                out.write(data.next(i, random));
                if (asks) {
                    out.estimatedBytes();
                }
            }
            out.commit();
        }
        return bytes(storage, "f");
    }
}
