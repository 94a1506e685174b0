package dev.inlay.writer.column;

import dev.inlay.MemoryBudget;
import dev.inlay.codec.Codecs;
import dev.inlay.codec.Compression;
import dev.inlay.encoding.encode.ByteSink;
import java.util.Arrays;

/** The buffers that a thread works in while it runs a task. */
final class EncodingBuffers {
    /** Buffers for larger pages are given up as soon as they have served. */
    static final int LARGE = 8 << 20;

    final ByteSink body = new ByteSink();
    final ByteSink compressed = new ByteSink();

    private final Booking booking;
    private int[] ids = new int[0];

    EncodingBuffers(MemoryBudget.Account account) {
        this.booking = new Booking(account, "Encoding a page");
    }

    int[] ids(int count) {
        if (ids.length < count) {
            ids = new int[count];
        }
        return ids;
    }

    /** The empty {@link #body}, with room for about {@code bytes}. */
    ByteSink body(long bytes) {
        return emptied(body, bytes);
    }

    /** Compresses all but the first {@code kept} of some bytes into {@link #compressed}, and returns its size. */
    int compress(Compression compression, byte[] bytes, int kept, int size) {
        int bound = Codecs.maxCompressedLength(compression, size - kept);
        emptied(compressed, (long) kept + bound).put(bytes, 0, kept);
        compressed.setSize(kept + Codecs.compress(compression, bytes, kept, size - kept, compressed.array(), kept));
        return compressed.size();
    }

    /** The bytes that the {@link #body} would take in the file. */
    StoredSizes storedSizes(ColumnSettings settings) {
        return StoredSizes.of(body.size(), storedSize(settings.quickCompression()), storedSize(settings.compression()));
    }

    private int storedSize(Compression compression) {
        return compression.equals(Compression.NONE) ? body.size() : compress(compression, body.array(), 0, body.size());
    }

    /** A sink's bytes in an array of their own, which may be longer than they are. */
    byte[] take(ByteSink sink) {
        byte[] bytes = sink.array();
        int size = sink.size();
        releaseIfLarge(sink);
        return size > LARGE && size > bytes.length / 8 * 7 ? bytes : Arrays.copyOf(bytes, size);
    }

    void releaseIfLarge(ByteSink sink) {
        if (sink.array().length > LARGE) {
            sink.release();
            booking.set(memory());
        }
    }

    void release() {
        booking.set(0);
    }

    private ByteSink emptied(ByteSink sink, long bytes) {
        booking.atLeast(memory() + Math.max(0, bytes - sink.array().length));
        sink.setSize(0);
        sink.ensure(bytes);
        return sink;
    }

    private long memory() {
        return 4L * ids.length + body.array().length + compressed.array().length;
    }
}
