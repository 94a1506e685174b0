package dev.inlay.encoding.decode;

import dev.inlay.CorruptFileException;

/** DELTA_BINARY_PACKED. Sums wrap at 64 bits, so cutting them to 32 gives the INT32 values. */
final class DeltaDecoder extends Decoder<long[]> {
    private final long[] skipped = new long[256];

    private int miniblocksPerBlock;
    private int valuesPerMiniblock;
    private int valuesLeft;
    private boolean atFirstValue;
    private long last;

    private long minDelta;
    private int nextWidth;
    private int widthsLeft;

    private int width;
    private int leftInMiniblock;
    private long bit;

    DeltaDecoder() {
        super(ArrayType.LONGS);
    }

    @Override
    public void open(byte[] data, int start, int end) {
        super.open(data, start, end);
        valuesLeft = 0;
        widthsLeft = 0;
        leftInMiniblock = 0;
        atFirstValue = true;
        if (start == end) {
            return; // A page of nulls may leave out the header.
        }
        int valuesPerBlock = takeCount();
        miniblocksPerBlock = takeCount();
        valuesPerMiniblock = miniblocksPerBlock == 0 ? 0 : valuesPerBlock / miniblocksPerBlock;
        valuesLeft = takeCount();
        last = takeZigZag();
        if (valuesLeft > 1 && (valuesPerMiniblock == 0 || valuesPerMiniblock % 8 != 0)) {
            throw new CorruptFileException(
                    "A delta block cannot have " + valuesPerBlock + " values in " + miniblocksPerBlock + " miniblocks");
        }
    }

    int valuesLeft() {
        return valuesLeft;
    }

    /** Starts as {@link #open} does, and returns where the encoded values end. */
    int openAndMeasure(byte[] data, int start, int end) {
        open(data, start, end);
        for (valuesLeft--; valuesLeft > 0; valuesLeft -= leftInMiniblock) {
            startMiniblock();
        }
        int stop = position;
        open(data, start, end);
        return stop;
    }

    @Override
    public void read(long[] out, int offset, int count) {
        if (count > valuesLeft) {
            throw endedEarly();
        }
        int at = offset;
        if (atFirstValue && count > 0) {
            out[at++] = last;
            valuesLeft--;
            atFirstValue = false;
        }
        while (at < offset + count) {
            if (leftInMiniblock == 0 && offset + count - at >= valuesPerMiniblock) {
                at = readWholeMiniblocks(out, at, offset + count);
                continue;
            } else if (leftInMiniblock == 0) {
                startMiniblock();
            }
            int step = Math.min(offset + count - at, leftInMiniblock);
            sum(out, at, step);
            bit += (long) step * width;
            leftInMiniblock -= step;
            valuesLeft -= step;
            at += step;
        }
    }

    /** Fills slots from {@code from} for as long as a whole miniblock fits before {@code to}, and returns where it got. */
    private int readWholeMiniblocks(long[] out, int from, int to) {
        int groups = valuesPerMiniblock >>> 3;
        long value = last;
        int at = from;
        for (; to - at >= 8 * groups; at += 8 * groups) {
            int bits = takeWidth();
            value = DeltaSums.sum(bits, data, takeBytes((long) groups * bits), out, at, groups, value, minDelta);
        }
        last = value;
        valuesLeft -= at - from;
        return at;
    }

    /** The kernels take groups of eight that start on a byte. Single deltas lead up to those, and follow them. */
    private void sum(long[] out, int offset, int count) {
        int stop = offset + count;
        int at = offset;
        long from = bit;
        for (; at < stop && (from & 7) != 0; from += width) {
            out[at++] = last += minDelta + deltaAt(from);
        }
        int groups = (stop - at) >>> 3;
        last = DeltaSums.sum(width, data, (int) (from >>> 3), out, at, groups, last, minDelta);
        from += 8L * groups * width;
        for (at += 8 * groups; at < stop; from += width) {
            out[at++] = last += minDelta + deltaAt(from);
        }
    }

    private long deltaAt(long from) {
        return width <= 32 ? BitPacking.get(data, from, width) & 0xFFFF_FFFFL : BitPacking.getWide(data, from, width);
    }

    @Override
    public void skip(int count) {
        if (count > valuesLeft) {
            throw endedEarly();
        }
        // Steps end with miniblocks, so that the kernels take them whole. One of equal deltas needs no kernel at all.
        for (int left = count, step; left > 0; left -= step) {
            if (!atFirstValue && leftInMiniblock == 0) {
                startMiniblock();
            }
            step = atFirstValue ? 1 : Math.min(left, leftInMiniblock);
            if (!atFirstValue && width == 0) {
                last += step * minDelta;
                leftInMiniblock -= step;
                valuesLeft -= step;
            } else {
                step = Math.min(step, skipped.length);
                read(skipped, 0, step);
            }
        }
    }

    /** Widths of miniblocks that hold no value are never looked at: they may be anything. */
    private int takeWidth() {
        if (widthsLeft == 0) {
            minDelta = takeZigZag();
            nextWidth = takeBytes(miniblocksPerBlock);
            widthsLeft = miniblocksPerBlock;
        }
        widthsLeft--;
        int bits = data[nextWidth++] & 0xFF;
        if (bits > 64) {
            throw new CorruptFileException("A delta cannot have " + bits + " bits");
        }
        return bits;
    }

    private void startMiniblock() {
        width = takeWidth();
        leftInMiniblock = Math.min(valuesPerMiniblock, valuesLeft);
        long needed = ((long) leftInMiniblock * width + 7) / 8;
        long padded = (long) valuesPerMiniblock * width / 8;
        bit = 8L * takeBytes(Math.max(needed, Math.min(padded, end - position)));
    }

    private int takeCount() {
        long count = takeVarint();
        if (count < 0 || count > Integer.MAX_VALUE) {
            throw new CorruptFileException("A delta header has a count of " + Long.toUnsignedString(count));
        }
        return (int) count;
    }

    private long takeZigZag() {
        long value = takeVarint();
        return (value >>> 1) ^ -(value & 1);
    }
}
