package dev.inlay.io;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;

/**
 * A whole file, mapped into memory until it is closed. That needs Java 22. Any number of threads may copy from it, but
 * none while it is being closed.
 *
 * <p>Mapped memory never leaves this class. If the file is cut short, the JVM turns a fault in Java code into an error,
 * whereas a fault in a native codec would end the process.
 */
final class FileMapping {
    /** A buffer holds less than 2 GiB, so the file is mapped in parts of this size. */
    static final int WINDOW = 1 << 30;

    /** The system is asked once for each block of this size whether it is in the page cache. */
    private static final int BLOCK = 256 << 10;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final MappedByteBuffer[] windows;
    private final Cleaner.Cleanable unmapping;

    /** Threads may race to set these, which at worst repeats a question. */
    private final boolean[] cachedBlocks;

    /** Also runs if the mapping is collected without being closed. */
    private record Unmapping(AutoCloseable arena) implements Runnable {
        @Override
        public void run() {
            try {
                arena.close();
            } catch (Exception e) {
                throw new IllegalStateException("A file could not be unmapped", e);
            }
        }
    }

    private FileMapping(AutoCloseable arena, long length) {
        this.windows = new MappedByteBuffer[(int) ((length - 1) / WINDOW + 1)];
        this.cachedBlocks = new boolean[(int) ((length - 1) / BLOCK + 1)];
        this.unmapping = Cleanup.CLEANER.register(this, new Unmapping(arena));
    }

    /** By reflection, since this is compiled for Java 17. What the channel throws is the cause of the exception. */
    static FileMapping of(FileChannel channel, long length) throws ReflectiveOperationException {
        Class<?> arenas = Class.forName("java.lang.foreign.Arena");
        Method map = FileChannel.class.getMethod("map", FileChannel.MapMode.class, long.class, long.class, arenas);
        Method asByteBuffer = map.getReturnType().getMethod("asByteBuffer");
        AutoCloseable arena = (AutoCloseable) arenas.getMethod("ofShared").invoke(null);
        FileMapping mapping = new FileMapping(arena, length);
        try {
            for (int i = 0; i < mapping.windows.length; i++) {
                long start = (long) i * WINDOW;
                Object segment = map.invoke(
                        channel, FileChannel.MapMode.READ_ONLY, start, Math.min(WINDOW, length - start), arena);
                mapping.windows[i] = (MappedByteBuffer) asByteBuffer.invoke(segment);
                mapping.windows[i].order(ByteOrder.nativeOrder());
            }
            return mapping;
        } catch (Throwable e) {
            mapping.close();
            throw e;
        }
    }

    /**
     * Copies a range of the file if that can be done both quickly and for certain. After false, that part of the buffer
     * may hold anything.
     */
    boolean copy(long position, byte[] buffer, int offset, int length) {
        int start = (int) (position % WINDOW);
        if (length < Long.BYTES || length > WINDOW - start || !isCached(position, length)) {
            return false;
        }
        try {
            copyWords(windows[(int) (position / WINDOW)], start, buffer, offset, length);
            // What is cut off a file either faults or reads as zeros, and no Parquet file ends with a zero.
            VarHandle.acquireFence();
            ByteBuffer last = windows[windows.length - 1];
            boolean whole = last.get(last.capacity() - 1) != 0;
            // The JVM reports a fault some time after it, but no later than on the return from a native method.
            long unused = Runtime.getRuntime().maxMemory();
            return whole;
        } catch (InternalError fault) {
            return false;
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * A thread that waits for the disk inside a copy would hold up every garbage collection meanwhile. Only the last page
     * of a block is asked about, since asking costs half as much as copying, and the cache fills from front to back.
     */
    private boolean isCached(long position, int length) {
        for (int block = (int) (position / BLOCK); (long) block * BLOCK < position + length; block++) {
            if (!cachedBlocks[block]) {
                MappedByteBuffer window = windows[block / (WINDOW / BLOCK)];
                int end = Math.min((block % (WINDOW / BLOCK) + 1) * BLOCK, window.capacity());
                if (!window.slice(end - 1, 1).isLoaded()) {
                    return false;
                }
                cachedBlocks[block] = true;
            }
        }
        return true;
    }

    /** The JDK's bulk copy cannot be used: on Arm a fault inside it is not turned into an error, and ends the JVM. */
    private static void copyWords(ByteBuffer window, int start, byte[] buffer, int offset, int length) {
        int last = length - Long.BYTES;
        for (int i = 0; i < last; i += Long.BYTES) {
            WORDS.set(buffer, offset + i, window.getLong(start + i));
        }
        WORDS.set(buffer, offset + last, window.getLong(start + last));
    }

    void close() {
        unmapping.clean();
    }
}
