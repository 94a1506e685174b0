package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.io.InputFile;
import dev.inlay.reader.verify.Verification;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VerificationTest {
    record Event(long id, String name) {}

    private Path file;

    @BeforeEach
    void writeTwoRowGroups(@TempDir Path folder) throws IOException {
        file = folder.resolve("events.parquet");
        ParquetWriter.to(file, WriteOptions.defaults().withRowGroupRows(500).withBloomFilter("id"))
                .sortBy("name")
                .writeAll(Event.class, LongStream.range(0, 1000).mapToObj(id -> new Event(id, "e" + id)));
    }

    @Test
    void aSoundFileIsCounted() throws IOException {
        AtomicLong done = new AtomicLong();
        Verification result = Verification.of(InputFile.open(file), done::addAndGet);
        assertThat(result.isValid()).isTrue();
        assertThat(result.problems()).isEmpty();
        assertThat(result.rowCount()).isEqualTo(1000);
        assertThat(result.chunkCount()).isEqualTo(4);
        assertThat(result.checkedIndexCount()).isEqualTo(10);
        assertThat(result.uncheckedIndexCount()).isZero();
        assertThat(done.get()).isBetween(1L, Files.size(file));
    }

    @Test
    void eachDamageIsAProblemThatNamesTheFile() throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[0] ^= 1;
        bytes[100] ^= 1;
        Verification result = Verification.of(Files.write(file, bytes));
        assertThat(result.isValid()).isFalse();
        assertThat(result.problemCount()).isEqualTo(2);
        assertThat(result.problems()).allMatch(problem -> problem.contains("events.parquet"));
    }

    @Test
    void aFailureOfStorageIsThrown() {
        assertThatThrownBy(() -> Verification.of(file.resolveSibling("absent")))
                .isInstanceOf(NoSuchFileException.class);
    }
}
