package dev.inlay.io;

import static dev.inlay.io.StorageContract.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class OutputFileTest {
    @TempDir
    Path folder;

    @Test
    void writesUnderAHiddenNameUntilCommit() throws IOException {
        OutputFile out = write(OutputFile.create(folder.resolve("file"), false), "abc");
        assertThat(folder.toFile().list()).singleElement().asString().startsWith(".");
        out.commit();
        out.sync();
        assertThat(folder.toFile().list()).containsExactly("file");
    }

    @Test
    void refusesAnExistingFileOrAFolderAtOnce() throws IOException {
        Path path = Files.createFile(folder.resolve("file"));
        assertThatThrownBy(() -> OutputFile.create(path, false))
                .isInstanceOf(FileAlreadyExistsException.class)
                .hasMessageContaining("overwrite");
        assertThatThrownBy(() -> OutputFile.create(folder, true)).hasMessageContaining("is a folder");
    }

    @Test
    void removesTheFoldersItMadeWhenAborted() throws IOException {
        write(OutputFile.create(folder.resolve("a/b/file"), false), "abc").close();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void neverPublishesAfterAFailedSync() throws IOException {
        Path path = Files.writeString(folder.resolve("file"), "old");
        OutputFile out = write(OutputFile.create(path, true), "new");
        Thread.currentThread().interrupt();
        assertThatThrownBy(out::sync).isInstanceOf(IOException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThatThrownBy(out::commit).hasMessageContaining("an earlier write failed");
        assertThat(path).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("file");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void givesANewFileOrdinaryPermissions() throws IOException {
        OutputFile.create(folder.resolve("file"), false).commit();
        assertThat(Files.getPosixFilePermissions(folder.resolve("file")))
                .isEqualTo(Files.getPosixFilePermissions(Files.createFile(folder.resolve("plain"))));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void overwritesThroughALinkAndKeepsPermissions() throws IOException {
        Path path = Files.writeString(folder.resolve("file"), "old");
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(folder.resolve("link"), path);
        write(OutputFile.create(link, true), "new").commit();
        assertThat(link).isSymbolicLink();
        assertThat(path).hasContent("new");
        assertThat(Files.getPosixFilePermissions(path)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void flushesAStreamAtCommitAndLeavesItOpen() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream() {
            @Override
            public void close() {
                throw new AssertionError("closed");
            }
        };
        try (OutputFile out = OutputFile.of(new BufferedOutputStream(bytes))) {
            write(out, "abc").commit();
        }
        assertThat(bytes.toString(UTF_8)).isEqualTo("abc");
    }
}
