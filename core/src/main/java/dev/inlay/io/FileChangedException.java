package dev.inlay.io;

import java.nio.file.FileSystemException;

/** A file was replaced, rewritten or deleted after it was listed or opened. Reading on could mix two versions. */
public final class FileChangedException extends FileSystemException {
    public FileChangedException(String file) {
        super(file, null, "changed or was deleted while being read; open it again");
    }
}
