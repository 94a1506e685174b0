package dev.inlay.io;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Cleaner;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * Copies a file's cached bytes out of a mapping, which is one copy where a channel makes two. It declines any read that
 * it cannot serve both quickly and for certain, and the channel then makes that read, or says what is wrong with it.
 *
 * <p>Mapped memory never leaves this class. If the file is cut short, the JVM turns a fault in its own copying into an
 * error, whereas a fault in a native codec would end the process. Thread-safe.
 */
final class FileMapping {
    /** The first mapping loads so many classes of the JDK that only a process which reads much is the faster for it. */
    static final int BYTES_BEFORE_FIRST_MAPPING = 256 << 20;

    /** Mapping and unmapping cost about as much as reading this much through the mapping saves. */
    static final int BYTES_BEFORE_MAPPING = 2 << 20;

    /** A shorter read is done sooner in one system call than in the two that guard a copy. */
    static final int SHORTEST_READ = 16 << 10;

    /** Mapped pages count as the process's resident memory, so a long scan lets go of them this often. */
    static final int BYTES_BETWEEN_UNMAPPINGS = 256 << 20;

    /** A buffer holds less than 2 GiB, so the file is mapped in parts of this size. */
    static final int WINDOW = 1 << 30;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final AtomicLong BYTES_OF_ALL_FILES = new AtomicLong();

    private final long fileLength;
    private final AtomicLong bytesAskedFor = new AtomicLong();

    /** Copies hold the read lock, and unmapping takes the write lock. */
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    // The first three are guarded by this.
    private final Map<Long, MappedByteBuffer> windows = new HashMap<>();
    private @Nullable AutoCloseable arena;
    private Cleaner.@Nullable Cleanable closingArena;
    private volatile boolean closed;

    FileMapping(long fileLength) {
        this.fileLength = fileLength;
    }

    /** Copies a range of the file, and returns true. After false, that part of {@code buffer} may hold anything. */
    boolean copy(FileChannel channel, long position, byte[] buffer, int offset, int length) throws IOException {
        int inWindow = (int) (position % WINDOW);
        if (length < SHORTEST_READ || length > WINDOW - inWindow || closed) {
            return false;
        } else if (BYTES_OF_ALL_FILES.get() < BYTES_BEFORE_FIRST_MAPPING) {
            BYTES_OF_ALL_FILES.addAndGet(length);
            return false;
        }
        long asked = bytesAskedFor.addAndGet(length);
        if (asked <= BYTES_BEFORE_MAPPING) {
            return false;
        } else if (asked % BYTES_BETWEEN_UNMAPPINGS < length) {
            unmap();
        }
        lock.readLock().lock();
        try {
            MappedByteBuffer window = window(channel, position - inWindow);
            // Where a file now ends inside a page of memory, the rest of that page reads as zeros, without a fault.
            return window != null
                    && copyIfCached(window.slice(inWindow, length), buffer, offset)
                    && channel.size() >= position + length;
        } finally {
            lock.readLock().unlock();
        }
    }

    /**
     * A thread that waits for the disk inside a copy would hold up every garbage collection meanwhile. Only the last page
     * is asked about, since asking costs half as much as copying, and files come into the cache from front to back.
     */
    private static boolean copyIfCached(MappedByteBuffer range, byte[] buffer, int offset) {
        if (!range.slice(range.capacity() - 1, 1).isLoaded()) {
            return false;
        }
        try {
            copyWords(range.order(ByteOrder.nativeOrder()), buffer, offset);
            // The JVM reports a fault some time after it, but no later than on the return from a native method.
            long unused = Runtime.getRuntime().maxMemory();
            return true;
        } catch (InternalError fault) {
            return false;
        }
    }

    /** The JDK's bulk copy is no choice: on Arm a fault inside it is not turned into an error, and ends the JVM. */
    private static void copyWords(ByteBuffer range, byte[] buffer, int offset) {
        int last = range.capacity() - Long.BYTES;
        for (int i = 0; i < last; i += Long.BYTES) {
            WORDS.set(buffer, offset + i, range.getLong(i));
        }
        WORDS.set(buffer, offset + last, range.getLong(last));
    }

    private synchronized @Nullable MappedByteBuffer window(FileChannel channel, long start) throws IOException {
        MappedByteBuffer window = windows.get(start);
        if (window == null && !closed) {
            try {
                window = map(channel, start, Math.min(WINDOW, fileLength - start));
                windows.put(start, window);
            } catch (ReflectiveOperationException e) {
                if (e instanceof InvocationTargetException && e.getCause() instanceof ClosedChannelException shut) {
                    throw shut;
                }
                closed = true; // Some file systems map nothing, and a process may run out of mappings.
            }
        }
        return window;
    }

    /** By reflection, since arenas came with Java 22 and this is compiled for 17. */
    private MappedByteBuffer map(FileChannel channel, long start, long size) throws ReflectiveOperationException {
        Class<?> arenas = Class.forName("java.lang.foreign.Arena");
        if (arena == null) {
            arena = (AutoCloseable) arenas.getMethod("ofShared").invoke(null);
            closingArena = Cleanup.CLEANER.register(this, new ArenaCloser(arena));
        }
        Object segment = FileChannel.class
                .getMethod("map", FileChannel.MapMode.class, long.class, long.class, arenas)
                .invoke(channel, FileChannel.MapMode.READ_ONLY, start, size, arena);
        return (MappedByteBuffer) Class.forName("java.lang.foreign.MemorySegment")
                .getMethod("asByteBuffer")
                .invoke(segment);
    }

    /** Also runs if the file is collected without being closed. */
    private record ArenaCloser(AutoCloseable arena) implements Runnable {
        @Override
        public void run() {
            try {
                arena.close();
            } catch (Exception e) {
                throw new IllegalStateException("A file could not be unmapped", e);
            }
        }
    }

    private void unmap() {
        lock.writeLock().lock();
        try {
            synchronized (this) {
                windows.clear();
                arena = null;
                if (closingArena != null) {
                    closingArena.clean();
                }
            }
        } finally {
            lock.writeLock().unlock();
        }
    }

    /** Waits for the copies under way, and unmaps the file. */
    void close() {
        closed = true;
        unmap();
    }
}
