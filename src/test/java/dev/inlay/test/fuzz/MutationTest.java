package dev.inlay.test.fuzz;

import static dev.inlay.test.fuzz.Target.unlessRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.inlay.ParquetException;
import dev.inlay.codec.Compression;
import dev.inlay.filter.Filter;
import dev.inlay.io.InputFile;
import dev.inlay.reader.ParquetReader;
import dev.inlay.test.interop.RandomFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/**
 * Damages files of every type, nesting, encoding, page version and codec that Inlay writes. With {@code
 * -Dinlay.mutations=100000} it is the full run, which also holds each file to a heap and a CPU time.
 */
class MutationTest {
    private static final Integer FULL_RUN = Integer.getInteger("inlay.mutations");
    private static final List<Mutation> MUTATIONS = List.of(Mutation.values());
    private static final int MUTATIONS_OF_A_FILE = 40;
    private static final long MOST_HEAP = 256 << 20;
    private static final Duration MOST_CPU_TIME = Duration.ofSeconds(2);

    private final Map<Mutation, Map<String, Integer>> outcomes = new TreeMap<>();
    private final List<Throwable> faults = new ArrayList<>();
    private Duration slowest = Duration.ZERO;
    private String slowestFile = "";

    @Test
    void damageEndsInRowsOrAParquetExceptionAndNeverPassesAChecksum() throws IOException {
        int count = FULL_RUN == null ? 1600 : FULL_RUN;
        Random random = new Random(Long.getLong("inlay.seed", 1));
        SoundFile sound = null;
        for (int number = 0; number < count; number++) {
            sound = number % MUTATIONS_OF_A_FILE == 0 ? soundFile(random) : sound;
            Mutation mutation = MUTATIONS.get(number % MUTATIONS.size());
            run(number, sound, mutation, mutation.apply(sound, random));
        }
        if (FULL_RUN != null) {
            outcomes.forEach((mutation, counts) -> System.out.println(mutation + " " + counts));
            System.out.println("slowest: " + slowestFile + ", " + slowest.toMillis() + " ms of CPU time");
            assertThat(Runtime.getRuntime().maxMemory()).as("the heap").isLessThanOrEqualTo(MOST_HEAP);
        }
        assertAll(faults.stream().limit(20).map(fault -> () -> {
            throw fault;
        }));
        assertThat(FULL_RUN == null ? Duration.ZERO : slowest).isLessThan(MOST_CPU_TIME);
        // A damaged index is mostly set aside, so that the file reads.
        outcomes.remove(Mutation.INDEX_NUMBER);
        assertThat(outcomes.values()).allMatch(counts -> counts.containsKey("CorruptFileException"));
    }

    /** Half are not compressed, since damage seldom gets past a codec. */
    private static SoundFile soundFile(Random random) throws IOException {
        boolean plain = random.nextBoolean();
        return new SoundFile(RandomFiles.write(
                random,
                RandomFiles.schema(random, 5),
                random.nextInt(1, 2 << random.nextInt(9)),
                options -> plain ? options.withCompression(Compression.NONE) : options));
    }

    private void run(int number, SoundFile sound, Mutation mutation, byte[] damaged) throws IOException {
        String name = "file " + number + " (" + mutation + ", " + damaged.length + " bytes)";
        String outcome;
        Duration before = cpuTime();
        try {
            outcome = read(number, sound, mutation, damaged);
        } catch (Throwable fault) {
            outcome = "FAULT";
            Path kept = Files.createDirectories(Path.of("target", "mutations")).resolve(number + ".parquet");
            faults.add(new AssertionError(name + ", kept as " + Files.write(kept, damaged), fault));
        }
        Duration used = cpuTime().minus(before);
        if (used.compareTo(slowest) > 0) {
            slowest = used;
            slowestFile = name;
        }
        outcomes.computeIfAbsent(mutation, any -> new TreeMap<>()).merge(outcome, 1, Integer::sum);
    }

    private static String read(int number, SoundFile sound, Mutation mutation, byte[] damaged) throws Exception {
        try {
            if (mutation == Mutation.PAGE_BIT) {
                readWithChecksums(sound.bytes, damaged, new Random(number));
            } else {
                new FooterTarget().check(damaged);
                FileTarget.readEveryWay(damaged, 1 + number % 3);
            }
            return "read";
        } catch (ParquetException refusal) {
            Target.checkHeapHeld(refusal);
            return refusal.getClass().getSimpleName();
        }
    }

    /** A scan may never need the damaged page, such as the dictionary of a chunk of nulls. */
    private static void readWithChecksums(byte[] sound, byte[] damaged, Random random) throws Exception {
        try (ParquetReader expected = ParquetReader.open(InputFile.of(sound));
                ParquetReader actual = ParquetReader.open(InputFile.of(damaged))) {
            List<Filter> filters = Filters.on(expected.metadata(), random);
            Filter filter = filters.get(random.nextInt(filters.size()));
            Optional<Digest> matches =
                    unlessRefused(() -> Digest.of(actual.scan().where(filter)));
            if (matches.isPresent()) {
                assertThat(matches).contains(Digest.of(expected.scan().where(filter)));
            }
            assertThat(Digest.of(actual.scan())).isEqualTo(Digest.of(expected.scan()));
        }
    }

    /** Of the whole process, so that of workers, the collector and the compiler too. */
    private static Duration cpuTime() {
        return FULL_RUN == null
                ? Duration.ZERO
                : ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
}
