package dev.inlay.encoding.decode;

import dev.inlay.CorruptFileException;
import dev.inlay.vector.Bitmaps;
import java.util.Arrays;

/**
 * The RLE/bit-packed hybrid, in which levels, dictionary ids and some booleans are stored. Every value that it hands out
 * has been checked against a limit, so it is safe as an index.
 */
public final class HybridDecoder extends Decoder<int[]> {
    /** Below one value in this many, picking each out of the packed bits beats unpacking all. */
    private static final int SPARSE = 4;

    /** A packed run of this many values is worth a loop of its own. */
    private static final int LONG_RUN = 128;

    private final String subject;
    private int width;
    private int limit;

    /** The values left in the current run. */
    private int remaining;

    private boolean packed;
    private int repeated;
    private long bit;

    /** Messages call a value a {@code subject}. */
    public HybridDecoder(String subject) {
        super(ArrayType.INTS);
        this.subject = subject;
    }

    /** The bits that hold values from 0 to {@code max}. */
    public static int widthFor(int max) {
        return 32 - Integer.numberOfLeadingZeros(max);
    }

    /** Starts on runs of values that have {@code width} bits and must be below {@code limit}. */
    public void open(byte[] data, int start, int end, int width, int limit) {
        if (width < 0 || width > 32) {
            throw new CorruptFileException("A " + subject + " cannot have " + (width & 0xFF) + " bits");
        }
        open(data, start, end);
        this.width = width;
        this.limit = limit;
        this.remaining = 0;
    }

    /** Starts on runs that follow their 4-byte length, and returns where they end. */
    public int openWithLength(byte[] data, int start, int end, int max) {
        open(data, start, end);
        int first = takeBytes(LittleEndian.getInt(data, takeBytes(4)));
        int last = position;
        open(data, first, last, widthFor(max), max + 1);
        return last;
    }

    /** Starts on {@code count} levels in the deprecated BIT_PACKED encoding, and returns where they end. */
    public int openBitPacked(byte[] data, int start, int end, int max, int count) {
        int width = widthFor(max);
        open(data, start, end);
        takeBytes(((long) count * width + 7) / 8);
        int last = position;
        // That encoding fills bytes and values from their highest bit; turned around, it is one packed run.
        byte[] turned = new byte[last - start + PADDING];
        for (long i = 0; i < (long) count * width; i++) {
            long to = i - i % width + (width - 1 - i % width);
            turned[(int) (to >>> 3)] |= (byte) (((data[start + (int) (i >>> 3)] >>> (7 - (i & 7))) & 1) << (to & 7));
        }
        openPacked(turned, 0, width, max + 1, count);
        return last;
    }

    /** Starts on {@code count} values that are packed without a header. */
    void openPacked(byte[] data, int start, int width, int limit, int count) {
        open(data, start, start, width, limit);
        packed = true;
        remaining = count;
        bit = 8L * start;
    }

    @Override
    public void read(int[] out, int offset, int count) {
        for (int at = offset, stop = offset + count; at < stop; ) {
            int step = available(stop - at);
            if (packed) {
                BitPacking.unpack(width, data, bit, out, at, step);
            } else {
                Arrays.fill(out, at, at + step, repeated);
            }
            consume(step);
            at += step;
        }
        check(out, offset, count);
    }

    @Override
    public void skip(int count) {
        while (count > 0) {
            int step = available(count);
            consume(step);
            count -= step;
        }
    }

    @Override
    public void select(int[] positions, int count, int[] out, int offset, ScratchBuffers scratch) {
        int span = positions[count - 1] + 1;
        if (count >= span / SPARSE) {
            super.select(positions, count, out, offset, scratch);
            return;
        }
        for (int base = 0, i = 0; i < count; ) {
            int step = available(span - base);
            for (; i < count && positions[i] < base + step; i++) {
                out[offset + i] =
                        packed ? BitPacking.get(data, bit + (long) (positions[i] - base) * width, width) : repeated;
            }
            consume(step);
            base += step;
        }
        check(out, offset, count);
    }

    /** Steps over the next {@code count} values if one run says that they all equal {@code value}. */
    public boolean skipIfAll(int value, int count) {
        if (count > 0 && (available(count) < count || packed || repeated != value)) {
            return false;
        }
        consume(count);
        return true;
    }

    int width() {
        return width;
    }

    int limit() {
        return limit;
    }

    /** Whether {@link #lookUp} can take this page's ids. */
    public boolean canLookUp() {
        return width <= PrimitiveArrayType.MAX_WIDTH;
    }

    /** Reads ids and stores their entries, in one pass. The array of {@code entries} must be as long as the limit. */
    public <A> void lookUp(PrimitiveArrayType<A> arrayType, A entries, A out, int offset, int count) {
        try {
            for (int at = offset, stop = offset + count; at < stop; ) {
                int step = available(stop - at);
                if (!packed) {
                    arrayType.repeat(entries, repeated, out, at, at + step);
                } else if (step >= 8 && (bit & 7) == 0) {
                    step &= ~7;
                    arrayType.lookUp(entries, data, (int) (bit >>> 3), width, out, at, at + step);
                } else {
                    step = 1;
                    arrayType.repeat(entries, BitPacking.get(data, bit, width), out, at, at + 1);
                }
                consume(step);
                at += step;
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            throw outOfRange(); // The JVM checks each id against the array anyway, so the loop does not again.
        }
    }

    /** Copies values of one bit to a bitmap, from bit {@code offset} on, and returns how many are set. */
    public int readBits(long[] out, int offset, int count) {
        readPacked(out, offset, count);
        return Bitmaps.count(out, offset, offset + count);
    }

    /**
     * Copies values as if they were all in one packed run, from bit {@code offset} on, and may clear the rest of the last
     * word. They are not checked. Levels come in short runs, so nothing here branches on a run's length.
     */
    void readPacked(long[] out, int offset, int count) {
        if (count == 0) {
            return;
        }
        int perWord = 56 / width;
        long ones = ~(-1L << (perWord * width)) / ~(-1L << width);
        int at = offset;
        // The bits of the last word that are done. The word in the array may lag behind them.
        long pending = out[at >>> 6] & ~(-1L << at);
        while (count > 0) {
            if (remaining == 0 && width == 1) {
                int copied = copyShortRuns(out, at, count, pending);
                at += copied;
                count -= copied;
                pending = out[at >>> 6];
            }
            int step = available(count);
            if (step >= LONG_RUN && packed) {
                step &= ~63;
                pending = copyWords(out, at, step / 64 * width, pending);
            } else {
                step = Math.min(step, perWord);
                long word = packed ? BitPacking.wordAt(data, bit) : repeated * ones;
                pending = append(out, at, pending, word, step * width);
            }
            at += step * width;
            consume(step);
            count -= step;
        }
        if ((at & 63) != 0) {
            out[at >>> 6] = pending;
        }
    }

    /** Puts the low {@code bits} of a word at bit {@code at}, behind the {@code pending} bits. Returns those now pending. */
    private static long append(long[] out, int at, long pending, long word, int bits) {
        word &= ~(-1L << bits);
        pending |= word << at;
        out[at >>> 6] = pending;
        long stays = (((at & 63) + bits) >>> 6) - 1L;
        return (pending & stays) | word >>> 1 >>> ~at;
    }

    /**
     * Copies runs of single bits for as long as each is sound and fits one load, which is how scattered nulls are stored.
     * Returns how many values that was, fewer than {@code count}, and leaves the pending bits in the array.
     */
    private int copyShortRuns(long[] out, int from, int count, long pending) {
        int at = from;
        for (int next = position; ; position = next) {
            long word = LittleEndian.getLong(data, next);
            int isPacked = -((int) word & 1);
            int header = ((int) word >>> 1) & 0x7F;
            int length = header << (3 & isPacked);
            int value = ((int) word >>> 8) & 0xFF & ~isPacked;
            next += 2 + ((header - 1) & isPacked);
            if (length > 56 || at - from + length >= count || next > end || value >= Math.min(limit, 2)) {
                out[at >>> 6] = pending;
                return at - from;
            }
            pending = append(out, at, pending, ((word >>> 8) & isPacked) | -value, length);
            at += length;
        }
    }

    /** Copies whole words of a packed run to bit {@code at}, behind the {@code pending} bits. Returns those now pending. */
    private long copyWords(long[] out, int at, int words, long pending) {
        byte[] in = data;
        int start = (int) (bit >>> 3);
        int skipped = (int) bit & 7;
        for (int i = 0; i < words; i++) {
            long word =
                    LittleEndian.getLong(in, start + 8 * i) >>> skipped | (long) in[start + 8 * i + 8] << 1 << ~skipped;
            out[(at >>> 6) + i] = pending | word << at;
            pending = word >>> 1 >>> ~at;
        }
        return pending;
    }

    /** Steps over values of one bit, and returns how many are set. */
    public int skipBits(int count) {
        int set = 0;
        while (count > 0) {
            int step = available(count);
            if (packed) {
                for (int done = 0; done < step; done += 56) {
                    set += Long.bitCount(BitPacking.wordAt(data, bit + done) << -Math.min(56, step - done));
                }
            } else {
                set += repeated * step;
            }
            consume(step);
            count -= step;
        }
        return set;
    }

    /** How many of the {@code wanted} values the current run holds; moves to the next run if that one is spent. */
    private int available(int wanted) {
        while (remaining == 0) {
            startRun();
        }
        return Math.min(wanted, remaining);
    }

    private void consume(int count) {
        remaining -= count;
        bit += (long) count * width;
    }

    private void startRun() {
        long word = LittleEndian.getLong(data, position);
        int length = (int) word >>> 1 & 0x3F;
        packed = (word & 1) != 0;
        int next = position + 1 + (packed ? length * width : (width + 7) >>> 3);
        if ((word & 0x80) != 0 || next > end) {
            startAnyRun();
        } else if (packed) {
            remaining = 8 * length;
            bit = 8L * (position + 1);
            position = next;
        } else {
            startRepeats(length, (int) (word >>> 8 & ~(-1L << ((width + 7) & ~7))));
            position = next;
        }
    }

    /** As {@link #startRun}, also where the header is longer than a byte or the data ends early. */
    private void startAnyRun() {
        long header = takeVarint();
        long length = Math.min(header >>> 1, Integer.MAX_VALUE);
        packed = (header & 1) != 0;
        if (packed) {
            // Some writers leave out the bytes of a last group that hold no value.
            long bytes = Math.min(length * width, end - position);
            remaining = (int) Math.min(bytes == length * width ? length * 8 : bytes * 8 / width, Integer.MAX_VALUE);
            bit = 8L * takeBytes(bytes);
        } else {
            int bytes = (width + 7) >>> 3;
            startRepeats((int) length, BitPacking.get(data, 8L * takeBytes(bytes), 8 * bytes));
        }
    }

    private void startRepeats(int length, int value) {
        if (length > 0 && (value < 0 || value >= limit)) {
            throw outOfRange();
        }
        remaining = length;
        repeated = value;
    }

    private void check(int[] values, int offset, int count) {
        if (1L << width <= limit) {
            return;
        }
        int max = limit - 1;
        int signs = 0;
        for (int i = offset; i < offset + count; i++) {
            signs |= (max - values[i]) | values[i];
        }
        if (signs < 0) {
            throw outOfRange();
        }
    }

    CorruptFileException outOfRange() {
        return new CorruptFileException("A " + subject + " is out of range: it must be below " + limit);
    }
}
