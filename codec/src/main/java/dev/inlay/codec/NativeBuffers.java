package dev.inlay.codec;

import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The input and output of one call to native code: the caller's arrays as a rule, and copies outside the heap when using
 * those could starve the collector.
 *
 * <p>Before JDK 25 a collection may have to wait while native code holds an array, and a thread that finds it so three
 * times in a row gets an OutOfMemoryError, however much of the heap is garbage. That happens when threads far outnumber
 * the cores, or when the heap is nearly full. Only then is a copy worth its cost.
 */
final class NativeBuffers implements AutoCloseable {
    private static final boolean ARRAYS_HOLD_UP_COLLECTIONS = Runtime.version().feature() < 25;
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    /** A crowd shows only now and then, as a thread that lost its core inside a call. */
    private static final long CROWD_LASTS_NANOS = TimeUnit.SECONDS.toNanos(5);
    /** Asking the JVM about its heap for every page would show on small ones. */
    private static final long HEAP_LOOK_NANOS = 500_000;

    private static final AtomicInteger CALLS = new AtomicInteger();
    private static final Semaphore TURNS = new Semaphore(CORES);
    private static final Deque<ByteBuffer> SPARE = new ConcurrentLinkedDeque<>();
    private static volatile long crowdedUntil = System.nanoTime();
    private static volatile long heapSeenAt = System.nanoTime();
    private static volatile boolean heapIsFull;
    private static volatile long mostCopied = Math.min(HEAP / 4 / CORES, 1 << 28);

    final ByteBuffer in;
    final ByteBuffer out;

    private final @Nullable ByteBuffer copies;
    private final byte[] target;
    private final int targetOffset;

    /** Both buffers start at position 0, and end where the ranges do. */
    NativeBuffers(byte[] source, int sourceOffset, int inLength, byte[] target, int targetOffset, int outLength) {
        this.target = target;
        this.targetOffset = targetOffset;
        long bytes = (long) inLength + outLength;
        copies = ARRAYS_HOLD_UP_COLLECTIONS && bytes <= mostCopied && isRisky() ? borrow((int) bytes) : null;
        try {
            if (copies == null) {
                in = ByteBuffer.wrap(source, sourceOffset, inLength).slice();
                out = ByteBuffer.wrap(target, targetOffset, outLength).slice();
            } else {
                in = copies.slice(0, inLength).put(0, source, sourceOffset, inLength);
                out = copies.slice(inLength, outLength);
            }
        } catch (OutOfMemoryError e) {
            giveBack();
            throw e;
        }
        if (CALLS.incrementAndGet() > CORES) {
            noteCrowd();
        }
    }

    boolean areCopies() {
        return copies != null;
    }

    /** Sees to it that the first {@code length} bytes of {@link #out} are in the caller's array, and returns that. */
    int deliver(int length) {
        if (copies != null) {
            out.get(0, target, targetOffset, length);
        }
        return length;
    }

    @Override
    public void close() {
        CALLS.decrementAndGet();
        giveBack();
    }

    private static boolean isRisky() {
        long now = System.nanoTime();
        if (now - heapSeenAt > HEAP_LOOK_NANOS) {
            Runtime runtime = Runtime.getRuntime();
            heapSeenAt = now;
            heapIsFull = runtime.totalMemory() - runtime.freeMemory() > HEAP / 8 * 7;
        }
        return now - crowdedUntil < 0 || heapIsFull;
    }

    private static void noteCrowd() {
        crowdedUntil = System.nanoTime() + CROWD_LASTS_NANOS;
    }

    /** One buffer for each core bounds their memory. A turn ends with its call, which waits for nothing. */
    private static @Nullable ByteBuffer borrow(int bytes) {
        if (!TURNS.tryAcquire()) {
            noteCrowd();
            TURNS.acquireUninterruptibly();
        }
        ByteBuffer spare = SPARE.poll();
        try {
            return spare != null && spare.capacity() >= bytes
                    ? spare
                    : ByteBuffer.allocateDirect((int) Math.max(bytes, Math.min(2L * bytes, mostCopied)));
        } catch (OutOfMemoryError directMemoryIsLimited) {
            mostCopied = bytes / 2;
            TURNS.release();
            return null;
        }
    }

    private void giveBack() {
        if (copies != null) {
            try {
                SPARE.push(copies);
            } finally {
                TURNS.release();
            }
        }
    }
}
