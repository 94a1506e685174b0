package dev.inlay.io;

import java.nio.file.FileSystemException;

/** A write lost a race with another writer. It has changed nothing, and may succeed if it is run again. */
public class CommitConflictException extends FileSystemException {
    public CommitConflictException(String file, String reason) {
        super(file, null, reason);
    }
}
