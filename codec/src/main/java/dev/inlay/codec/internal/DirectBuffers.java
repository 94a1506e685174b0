package dev.inlay.codec.internal;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A pool of buffers outside the heap: at most one for each core, and together at most a quarter of the heap's size. */
final class DirectBuffers {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** It never grows, so giving back cannot run out of memory. */
    private static final ArrayDeque<ByteBuffer> SPARE = new ArrayDeque<>(CORES);

    private static long mostBytes = Math.min(Runtime.getRuntime().maxMemory() / 4, 1 << 30);
    private static long pooledBytes;
    private static int lent;

    private DirectBuffers() {}

    /** Null if there can be no buffer so large. A wait is short, since each borrower makes one call and no more. */
    static synchronized @Nullable ByteBuffer borrow(long bytes) {
        boolean interrupted = false;
        ByteBuffer buffer = null;
        while (buffer == null && bytes <= mostBytes) {
            long size = Math.min(bytes + bytes / 2, mostBytes);
            ByteBuffer spare = SPARE.poll();
            if (spare != null && spare.capacity() >= bytes) {
                buffer = spare;
            } else if (spare != null) {
                pooledBytes -= spare.capacity();
            } else if (lent < CORES && pooledBytes + size <= mostBytes) {
                buffer = allocate((int) size);
            } else {
                try {
                    DirectBuffers.class.wait();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        lent += buffer == null ? 0 : 1;
        return buffer;
    }

    private static @Nullable ByteBuffer allocate(int size) {
        try {
            ByteBuffer buffer = ByteBuffer.allocateDirect(size);
            pooledBytes += size;
            return buffer;
        } catch (OutOfMemoryError e) {
            if ("Java heap space".equals(e.getMessage())) {
                throw e; // That may pass, and is no reason to do without buffers from now on.
            }
            mostBytes = (pooledBytes + size) / 2;
            DirectBuffers.class.notifyAll();
            return null;
        }
    }

    static synchronized void giveBack(ByteBuffer buffer) {
        SPARE.push(buffer);
        lent--;
        DirectBuffers.class.notifyAll();
    }
}
