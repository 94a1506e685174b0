package dev.inlay.codec.internal;

import dev.inlay.concurrent.JobQueue;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The input and output of one call to native code.
 *
 * <p>Before JDK 25 a collection may have to wait while native code holds a heap array, and a thread that finds it so three
 * times in a row gets an OutOfMemoryError, however much of the heap is garbage. So native code gets copies outside the
 * heap. Those cost a scan 5%, which is spared where nothing competes: for the only job in a heap that is not nearly full.
 */
public final class NativeBuffers implements AutoCloseable {
    private static final boolean ARRAYS_HOLD_UP_COLLECTIONS = Runtime.version().feature() < 25;

    /** Asking the JVM about its heap for every page would show on small ones. */
    private static final long HEAP_LOOK_NANOS = 500_000;

    private static volatile long heapSeenAt = System.nanoTime();
    private static volatile boolean heapIsFull;

    public final ByteBuffer in;
    public final ByteBuffer out;

    private final @Nullable ByteBuffer copies;
    private final byte[] target;
    private final int targetOffset;

    /** Both buffers start at position 0, and end where the ranges do. */
    public NativeBuffers(
            byte[] source, int sourceOffset, int inLength, byte[] target, int targetOffset, int outLength) {
        this.target = target;
        this.targetOffset = targetOffset;
        boolean copy = ARRAYS_HOLD_UP_COLLECTIONS && (JobQueue.SHARED.hasSeveralJobs() || heapIsFull());
        copies = copy ? DirectBuffers.borrow((long) inLength + outLength) : null;
        try {
            if (copies == null) {
                in = ByteBuffer.wrap(source, sourceOffset, inLength).slice();
                out = ByteBuffer.wrap(target, targetOffset, outLength).slice();
            } else {
                in = copies.slice(0, inLength).put(0, source, sourceOffset, inLength);
                out = copies.slice(inLength, outLength);
            }
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    private static boolean heapIsFull() {
        long now = System.nanoTime();
        if (now - heapSeenAt > HEAP_LOOK_NANOS) {
            Runtime runtime = Runtime.getRuntime();
            heapSeenAt = now;
            heapIsFull = runtime.totalMemory() - runtime.freeMemory() > runtime.maxMemory() / 8 * 7;
        }
        return heapIsFull;
    }

    public boolean areCopies() {
        return copies != null;
    }

    /** Sees to it that the first {@code length} bytes of {@link #out} are in the caller's array, and returns that. */
    public int deliver(int length) {
        if (copies != null) {
            out.get(0, target, targetOffset, length);
        }
        return length;
    }

    @Override
    public void close() {
        if (copies != null) {
            DirectBuffers.giveBack(copies);
        }
    }
}
