package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.CorruptFileException;
import dev.inlay.MemoryBudget;
import dev.inlay.io.InputFile;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.writer.ParquetWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InputStreamTest {
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");
    private static final int LIMIT = 256 << 10;

    record Value(long number) {}

    private final MemoryBudget budget = MemoryBudget.ofBytes(16 * LIMIT);
    private final ReadOptions options = ReadOptions.defaults().withMemoryBudget(budget);

    @TempDir
    Path folder;

    /** Gives few bytes at a time, as a socket does, and belongs to its caller. */
    private static InputStream trickle(byte[] bytes) {
        return new FilterInputStream(new ByteArrayInputStream(bytes)) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return super.read(into, offset, Math.min(length, 999));
            }

            @Override
            public void close() {
                throw new AssertionError("closed");
            }
        };
    }

    /** The copies have no names, so only their descriptors show them. */
    private static List<Path> openCopies() throws IOException {
        assumeTrue(Files.isDirectory(DESCRIPTORS));
        List<Path> copies = new ArrayList<>();
        try (Stream<Path> all = Files.list(DESCRIPTORS)) {
            for (Path descriptor : all.toList()) {
                try {
                    if (Files.readSymbolicLink(descriptor).toString().contains(".spool")) {
                        copies.add(descriptor);
                    }
                } catch (NoSuchFileException closedMeanwhile) {
                    // It was another thread's.
                }
            }
        }
        return copies;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 100_000})
    void readsAFileOfAnySize(int rows) throws IOException {
        List<Value> values = new Random(1).longs(rows).mapToObj(Value::new).toList();
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        ParquetWriter.to(file).writeAll(Value.class, values);
        try (ParquetReader reader = ParquetReader.open(trickle(file.toByteArray()), options)) {
            assertThat(budget.used()).isLessThan(LIMIT);
            assertThat(reader.scan().toList(Value.class)).isEqualTo(values);
        }
        assertThat(budget.used()).isZero();
        assertThat(openCopies()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 65_536, LIMIT, LIMIT + 1, 3 * LIMIT})
    void keepsEveryByteOnEitherSideOfTheLimit(int size) throws IOException {
        Random random = new Random(size);
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        InputFile copy = InputFile.spool(trickle(bytes), budget, folder);
        try (copy) {
            assertThat(budget.used()).isEqualTo(size <= LIMIT ? size : 0);
            // An interrupt must not close the file for the other threads.
            Thread.currentThread().interrupt();
            for (int i = 0; i < 20; i++) {
                int from = i == 0 ? 0 : random.nextInt(size + 1);
                int count = i == 0 ? size : random.nextInt(size - from + 1);
                byte[] read = new byte[count + 1];
                copy.read(from, read, 1, count);
                assertThat(Arrays.equals(read, 1, count + 1, bytes, from, from + count))
                        .isTrue();
            }
            assertThatThrownBy(() -> copy.read(size, new byte[1], 0, 1)).isInstanceOf(EOFException.class);
        } finally {
            Thread.interrupted();
        }
        assertThatIOException()
                .isThrownBy(() -> copy.read(0, new byte[0], 0, 0))
                .withMessageContaining("closed");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void theTemporaryFileIsPrivateAndGoesOnClose() throws IOException {
        try (InputFile copy = InputFile.spool(trickle(new byte[2 * LIMIT]), budget, folder)) {
            assertThat(copy.length()).isEqualTo(2 * LIMIT);
            assertThat(openCopies()).hasSize(1);
            assertThat(Files.getPosixFilePermissions(openCopies().get(0)))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
        assertThat(openCopies()).isEmpty();
    }

    @Test
    void aBusyBudgetSendsEvenASmallStreamToDisk() throws IOException {
        try (MemoryBudget.Account other = budget.open()) {
            other.reserve(budget.limit() / 2, "Another job");
            try (InputFile copy = InputFile.spool(trickle(new byte[100]), budget, folder)) {
                assertThat(copy.length()).isEqualTo(100);
                assertThat(budget.used()).isEqualTo(other.held());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {LIMIT / 2, 2 * LIMIT})
    void aFailureLeavesNothing(int size) throws IOException {
        InputStream lost = InputStream.nullInputStream();
        lost.close();
        InputStream cut = new SequenceInputStream(new ByteArrayInputStream(new byte[size]), lost);
        assertThatIOException().isThrownBy(() -> ParquetReader.open(cut, options));
        assertThatThrownBy(() -> ParquetReader.open(trickle(new byte[size]), options))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("<stream>");
        assertThatIOException()
                .isThrownBy(() -> InputFile.spool(trickle(new byte[size + LIMIT]), budget, folder.resolve("absent")))
                .withMessageContaining("java.io.tmpdir");
        assertThat(budget.used()).isZero();
        assertThat(openCopies()).isEmpty();
    }
}
