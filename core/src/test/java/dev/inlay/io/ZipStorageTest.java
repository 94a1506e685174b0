package dev.inlay.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.concurrent.IoThreads;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZipStorageTest extends StorageContract {
    @TempDir
    Path folder;

    private FileSystem zip;
    private int roots;

    @Override
    protected Storage newStorage() throws IOException {
        if (zip == null) {
            zip = FileSystems.newFileSystem(folder.resolve("files.zip"), Map.of("create", "true"));
        }
        return Storage.of(zip.getPath("root" + roots++));
    }

    @AfterEach
    void closeZip() throws IOException {
        zip.close();
    }

    @Test
    void letsOnlyOneThreadClaimAName() throws IOException {
        int names = 2000;
        AtomicInteger claims = new AtomicInteger();
        IoThreads.upTo(4).forEach(4, racer -> {
            for (int name = 0; name < names; name++) {
                try {
                    Folders.createExclusively(zip.getPath("file" + name));
                    claims.incrementAndGet();
                } catch (FileAlreadyExistsException lost) {
                    // Another racer has it.
                }
            }
        });
        assertThat(claims).hasValue(names);
    }
}
