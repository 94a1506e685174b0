package dev.inlay.io;

import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/**
 * Serves the reads of one file from a {@link FileMapping} once that pays. It makes one copy and no system call, where a
 * channel makes two copies. A read that it declines is the channel's to make, or to explain. Thread-safe.
 */
final class MappedReads {
    /** The first mapping loads so many classes of the JDK that only a process which reads much is the faster for it. */
    static final int BYTES_BEFORE_FIRST_MAPPING = 256 << 20;

    /** A file of which less is read, as in a lookup, would not repay mapping and unmapping it. */
    static final int BYTES_BEFORE_MAPPING = 3 << 20;

    /** Mapped pages count as the process's resident memory, so a long scan lets go of them this often. */
    static final int BYTES_BETWEEN_MAPPINGS = 256 << 20;

    private static final AtomicLong BYTES_OF_ALL_FILES = new AtomicLong();

    private final long fileLength;
    private final AtomicLong bytesUntilMapping = new AtomicLong(BYTES_BEFORE_MAPPING);

    /** Copies hold the read lock. The write lock guards changes to the two fields after it. */
    private final StampedLock lock = new StampedLock();

    private @Nullable FileMapping mapping;
    private boolean closed;

    MappedReads(long fileLength) {
        this.fileLength = fileLength;
    }

    /** Copies a range of the file, and returns true. After false, that part of {@code buffer} may hold anything. */
    boolean copy(FileChannel channel, long position, byte[] buffer, int offset, int length) {
        if (BYTES_OF_ALL_FILES.get() < BYTES_BEFORE_FIRST_MAPPING) {
            BYTES_OF_ALL_FILES.addAndGet(length);
            return false;
        }
        long left = bytesUntilMapping.addAndGet(-length);
        if (left <= 0 && left + length > 0) {
            mapAnew(channel);
        }
        long stamp = lock.tryReadLock();
        if (stamp == 0) {
            return false;
        }
        try {
            return mapping != null && mapping.copy(position, buffer, offset, length);
        } finally {
            lock.unlockRead(stamp);
        }
    }

    private void mapAnew(FileChannel channel) {
        long stamp = lock.writeLock();
        try {
            unmap();
            mapping = closed ? null : FileMapping.of(channel, fileLength);
            bytesUntilMapping.set(BYTES_BETWEEN_MAPPINGS);
        } catch (ReflectiveOperationException e) {
            // An interrupt has closed the channel, and the next may do better. But some file systems map nothing.
            bytesUntilMapping.set(e.getCause() instanceof ClosedChannelException ? 1 : Long.MAX_VALUE);
        } finally {
            lock.unlockWrite(stamp);
        }
    }

    private void unmap() {
        if (mapping != null) {
            mapping.close();
            mapping = null;
        }
    }

    /** Waits for the copies under way, and unmaps the file. */
    void close() {
        long stamp = lock.writeLock();
        try {
            closed = true;
            unmap();
        } finally {
            lock.unlockWrite(stamp);
        }
    }
}
