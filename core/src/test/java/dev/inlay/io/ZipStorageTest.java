package dev.inlay.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.concurrent.IoThreads;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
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
    void keepsTheFolderOfAFileThatIsStillOpen() throws IOException {
        Storage storage = newStorage();
        try (OutputFile file = storage.stage("folder/file")) {
            file.write(new byte[3], 0, 3);
            storage.removeEmptyFolders("folder");
            file.commit();
        }
        assertThat(storage.find("folder/file").orElseThrow().size()).isEqualTo(3);
    }

    @Test
    void removesNoFolderUnderAFileThatIsBeingMade() throws IOException {
        Path shared = zip.getPath("/shared");
        AtomicInteger made = new AtomicInteger();
        IoThreads.upTo(4).forEach(4, racer -> {
            Path file = shared.resolve("file" + racer);
            for (int round = 0; round < 2000; round++) {
                try {
                    Folders.addTo(shared, new ArrayList<>(), () -> {
                        Folders.createExclusively(file);
                        return made.incrementAndGet();
                    });
                } catch (NoSuchFileException alwaysRemovedFirst) {
                    continue;
                }
                Files.delete(file);
                Folders.removeIfEmpty(shared);
            }
        });
        assertThat(made).hasPositiveValue();
        assertThat(Files.exists(shared)).isFalse();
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
