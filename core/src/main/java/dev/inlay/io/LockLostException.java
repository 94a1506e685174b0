package dev.inlay.io;

/** A {@link Storage.Lock} is no longer held, so another writer may be at work. */
public final class LockLostException extends CommitConflictException {
    public LockLostException(String file) {
        super(file, "this lock is no longer held: it was released, deleted, or not renewed in time");
    }
}
