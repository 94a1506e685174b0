package dev.inlay.test.fuzz;

import static dev.inlay.test.fuzz.Target.unlessRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.inlay.MemoryBudget;
import dev.inlay.codec.Compression;
import dev.inlay.filter.Filter;
import dev.inlay.io.InputFile;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.RowCursor;
import dev.inlay.reader.Scan;
import dev.inlay.test.interop.RandomFiles;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Whole files through batches, rows and filters, without checksums so that damage reaches the decoders. The rows do not
 * depend on the size of batches, and so not on what the reused buffers held, and all memory is returned.
 */
final class FileTarget implements Target {
    /** A few bytes can honestly hold billions of rows, which take as long as any others. */
    private static final int MOST_ROWS = 20_000;

    @Override
    public List<byte[]> seeds(Random random) {
        return Stream.generate(() -> RandomFiles.write(
                        random,
                        RandomFiles.schema(random, 3),
                        1 << random.nextInt(8),
                        options -> random.nextInt(5) > 0 ? options.withCompression(Compression.NONE) : options))
                .filter(file -> file.length < 4000)
                .limit(200)
                .toList();
    }

    @Override
    public boolean check(byte[] input) throws Exception {
        return unlessRefused(() -> readEveryWay(input, 1)).isPresent();
    }

    /** Tries every way even if one is refused, and then throws what a plain scan throws. */
    static Digest readEveryWay(byte[] file, int threads) throws Exception {
        Random random = new Random(Arrays.hashCode(file));
        MemoryBudget budget = MemoryBudget.ofBytes(MemoryBudget.shared().limit());
        ReadOptions options =
                ReadOptions.defaults().withChecksums(false).withThreads(threads).withMemoryBudget(budget);
        try (ParquetReader reader = ParquetReader.open(InputFile.of(file), options);
                ParquetReader other = ParquetReader.open(
                        InputFile.of(file), options.withPruning(false).withBatchRows(1 + random.nextInt(40)))) {
            Scan all = reader.scan().limit(MOST_ROWS);
            Optional<Digest> inSmallBatches =
                    unlessRefused(() -> Digest.of(other.scan().limit(MOST_ROWS)));
            unlessRefused(() -> rows(all.offset(random.nextInt(50))));
            List<Filter> filters = Filters.on(reader.metadata(), random);
            if (!filters.isEmpty() && inSmallBatches.map(Digest::rows).orElse(0L) < MOST_ROWS) {
                Filter first = filters.get(random.nextInt(filters.size()));
                Filter second = filters.get(random.nextInt(filters.size()));
                Filter filter = random.nextBoolean() ? first.and(second) : first.or(second);
                unlessRefused(() -> all.where(filter).explain().toString());
                unlessRefused(() -> all.where(filter).count());
                unlessRefused(() -> Digest.of(all.where(filter)));
                unlessRefused(() -> Digest.of(other.scan().limit(MOST_ROWS).where(filter)));
            }
            Digest digest = Digest.of(all);
            assertEquals(digest, inSmallBatches.orElse(digest));
            return digest;
        } finally {
            assertEquals(0, budget.used());
        }
    }

    private static Object rows(Scan scan) throws IOException {
        Object last = null;
        try (RowCursor rows = scan.rows()) {
            while (rows.next()) {
                last = rows.toList();
            }
        }
        return last;
    }
}
