package dev.inlay.io;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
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
}
