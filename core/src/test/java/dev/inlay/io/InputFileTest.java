package dev.inlay.io;

import static dev.inlay.io.StorageContract.noise;
import static dev.inlay.io.StorageContract.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputFileTest {
    @TempDir
    Path folder;

    @Test
    void readsABufferFromItsPositionWithoutMovingIt() throws IOException {
        ByteBuffer buffer = ByteBuffer.allocateDirect(9)
                .put("abcdef".getBytes(UTF_8))
                .flip()
                .position(2);
        assertThat(text(InputFile.of(buffer))).isEqualTo("cdef");
        assertThat(buffer.position()).isEqualTo(2);
        assertThat(text(InputFile.of("xy".getBytes(UTF_8)))).isEqualTo("xy");
    }

    @Test
    void explainsAFolderOrAMissingFile() {
        assertThatThrownBy(() -> InputFile.open(folder)).hasMessageContainingAll(folder.toString(), "is a folder");
        assertThatThrownBy(() -> InputFile.open(folder.resolve("absent")))
                .isInstanceOf(NoSuchFileException.class)
                .hasMessageContainingAll("absent", "no such file");
    }

    @Test
    void staysClosedOnceClosed() throws IOException {
        InputFile file = InputFile.open(Files.writeString(folder.resolve("file"), "abc"));
        file.close();
        assertThatThrownBy(() -> text(file)).hasMessageContaining("is closed");
    }

    @Test
    void failsOnlyTheInterruptedThread() throws Exception {
        byte[] content = noise(4 << 20);
        try (InputFile file = InputFile.open(Files.write(folder.resolve("file"), content))) {
            byte[] read = new byte[content.length];
            for (int round = 0; round < 20; round++) {
                FutureTask<InterruptedIOException> victim = new FutureTask<>(() -> readUntilInterrupted(file));
                Thread thread = new Thread(victim);
                thread.start();
                file.read(0, read, 0, read.length);
                thread.interrupt();
                Arrays.fill(read, (byte) 0);
                file.read(0, read, 0, read.length);
                assertThat(victim.get()).hasMessageContaining("interrupted");
                assertThat(Arrays.mismatch(read, content)).isEqualTo(-1);
            }
        }
    }

    private static InterruptedIOException readUntilInterrupted(InputFile file) throws IOException {
        byte[] buffer = new byte[(int) file.length()];
        try {
            while (true) {
                file.read(0, buffer, 0, buffer.length);
            }
        } catch (InterruptedIOException e) {
            assertThat(Thread.interrupted()).isTrue();
            return e;
        }
    }

    @Test
    void keepsReadingTheOldBytesOfAFileThatWasRenamedOver() throws Exception {
        Path path = Files.writeString(folder.resolve("file"), "old");
        InputFile file = InputFile.open(path);
        StorageContract.write(OutputFile.create(path, true), "new").commit();
        Thread.sleep(2);
        assertThat(text(file)).isEqualTo("old");
    }

    @Test
    void failsOnAFileRewrittenInPlace() throws Exception {
        for (String next : new String[] {"longer", "s"}) {
            Path path = Files.writeString(folder.resolve("file"), "old");
            InputFile file = InputFile.open(path);
            Files.writeString(path, next);
            Thread.sleep(2);
            assertThatThrownBy(() -> text(file)).isInstanceOf(FileChangedException.class);
        }
    }
}
