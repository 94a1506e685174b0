package dev.inlay.codec;

import dev.inlay.MemoryPolicy;
import dev.inlay.concurrent.Workers;
import dev.inlay.heap.JobQueue;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The input and output of one call that a {@link CodecProvider} makes to native code.
 *
 * <p>Before JDK 25 a collection waits while native code holds a heap array, and a thread that finds it so three times in a
 * row gets an OutOfMemoryError, however much of the heap is garbage. So native code gets copies outside the heap. They
 * cost a scan 5%, so the only job in a heap that is not nearly full goes without them.
 */
public final class NativeBuffers implements AutoCloseable {
    private static final boolean ARRAYS_HOLD_UP_COLLECTIONS = Runtime.version().feature() < 25;
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    // Buffers outside the heap, at most one for each core. SPARE guards the three fields after it.
    private static final ArrayDeque<ByteBuffer> SPARE = new ArrayDeque<>(CORES);
    private static long maxBytes = MemoryPolicy.DIRECT_BUFFERS.bytes();
    private static long allBytes;
    private static int count;

    private static volatile long heapSeenAt = System.nanoTime();
    private static volatile boolean heapIsFull;

    /** The input, from position 0 to the limit. */
    public final ByteBuffer in;

    /** The room for the output, from position 0 to the limit. */
    public final ByteBuffer out;

    private final ByteBuffer target;
    private final @Nullable ByteBuffer copies;

    /** Takes the two ranges of a call to a {@link Compressor} or a {@link Decompressor}. */
    public NativeBuffers(byte[] source, int inOffset, int inLength, byte[] target, int outOffset, int outLength) {
        this.target = ByteBuffer.wrap(target, outOffset, outLength).slice();
        boolean copy = ARRAYS_HOLD_UP_COLLECTIONS && (JobQueue.SHARED.hasSeveralJobs() || heapIsFull());
        copies = copy ? borrow((long) inLength + outLength) : null;
        try {
            in = copies == null
                    ? ByteBuffer.wrap(source, inOffset, inLength).slice()
                    : copies.slice(0, inLength).put(0, source, inOffset, inLength);
            out = copies == null ? this.target : copies.slice(inLength, outLength);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** Asks the JVM at most twice in a millisecond, since asking for every page would show on small ones. */
    private static boolean heapIsFull() {
        long now = System.nanoTime();
        if (now - heapSeenAt > 500_000) {
            Runtime runtime = Runtime.getRuntime();
            heapSeenAt = now;
            heapIsFull = runtime.totalMemory() - runtime.freeMemory() > MemoryPolicy.FULL_HEAP.bytes();
        }
        return heapIsFull;
    }

    /** Null if there can be no buffer so large. A wait is short, since each borrower makes one call and no more. */
    private static @Nullable ByteBuffer borrow(long bytes) {
        synchronized (SPARE) {
            while (bytes <= maxBytes) {
                int size = (int) Math.min(bytes + bytes / 2, maxBytes);
                ByteBuffer spare = SPARE.poll();
                if (spare != null && spare.capacity() >= bytes) {
                    return spare;
                } else if (spare != null) {
                    allBytes -= spare.capacity();
                    count--;
                } else if (count == CORES || allBytes + size > maxBytes) {
                    Workers.awaitThroughInterrupts(SPARE, () -> !SPARE.isEmpty() || count == 0);
                } else {
                    try {
                        SPARE.push(ByteBuffer.allocateDirect(size));
                        allBytes += size;
                        count++;
                    } catch (OutOfMemoryError e) {
                        if ("Java heap space".equals(e.getMessage())) {
                            throw e;
                        }
                        maxBytes = (allBytes + size) / 2; // The JVM allows less direct memory than by default.
                    }
                }
            }
            return null;
        }
    }

    /** Whether {@link #in} and {@link #out} are direct buffers, and not views of the arrays. */
    public boolean areCopies() {
        return copies != null;
    }

    /** Sees to it that the first {@code length} bytes of {@link #out} are in the caller's array, and returns that. */
    public int deliver(int length) {
        if (copies != null) {
            target.put(0, out, 0, length);
        }
        return length;
    }

    @Override
    public void close() {
        if (copies != null) {
            synchronized (SPARE) {
                SPARE.push(copies);
                SPARE.notifyAll();
            }
        }
    }
}
