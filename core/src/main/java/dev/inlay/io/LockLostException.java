package dev.inlay.io;

import java.nio.file.FileSystemException;

/** A {@link Storage.Lock} is no longer held, so another writer may be at work. */
public final class LockLostException extends FileSystemException {
    public LockLostException(String file) {
        super(file, null, "this lock is no longer held: it was released, deleted, or not renewed in time");
    }
}
