package dev.inlay.encoding.decode;

import dev.inlay.CorruptFileException;
import java.util.Arrays;

/** DELTA_BYTE_ARRAY: each value is a prefix of the one before, and a suffix. */
final class DeltaByteArrayDecoder extends Decoder<BinaryArray> {
    private static final int STEP = 256;

    private final DeltaDecoder prefixDecoder = new DeltaDecoder();
    private final DeltaLengthDecoder suffixDecoder = new DeltaLengthDecoder();
    private final long[] prefixes = new long[STEP];
    private final BinaryArray suffixes = ArrayType.BINARIES.allocate(STEP);
    private final int fixedLength;
    private final boolean continuesAcrossPages;
    private byte[] previous = new byte[64];
    private int previousLength;

    /** How many values at the front of {@link #prefixes} and {@link #suffixes} are decoded and not yet used. */
    private int ahead;

    /** Every value must have {@code fixedLength} bytes, unless that is 0. */
    DeltaByteArrayDecoder(int fixedLength, boolean continuesAcrossPages) {
        super(ArrayType.BINARIES);
        this.fixedLength = fixedLength;
        this.continuesAcrossPages = continuesAcrossPages;
    }

    @Override
    public void open(byte[] data, int start, int end) {
        super.open(data, start, end);
        suffixDecoder.open(data, prefixDecoder.openAndMeasure(data, start, end), end);
        previousLength = continuesAcrossPages ? previousLength : 0;
        ahead = 0;
    }

    @Override
    public int valuesWithin(int count, long bytes) {
        int step = Math.min(count, STEP);
        int stored = Math.min(step, ahead + prefixDecoder.valuesLeft());
        lookAhead(stored);
        // No value is longer than the one before them all, and all their suffixes. That usually settles it.
        if (step * ((long) previousLength + suffixDecoder.position - suffixes.starts[0]) <= bytes) {
            return step;
        }
        long total = 0;
        for (int i = 0; i < stored; i++) {
            total += (int) prefixes[i] + (long) suffixes.lengths[i];
            if (total > bytes) {
                return Math.max(1, i);
            }
        }
        return step;
    }

    private void lookAhead(int count) {
        if (count > ahead) {
            prefixDecoder.read(prefixes, ahead, count - ahead);
            suffixDecoder.read(suffixes, ahead, count - ahead);
            ahead = count;
        }
    }

    /** Moves the values that are decoded ahead to the front, over {@code count} that have been used. */
    private void use(int count) {
        ahead -= count;
        System.arraycopy(prefixes, count, prefixes, 0, ahead);
        arrayType.copy(suffixes, count, suffixes, 0, ahead);
    }

    @Override
    public void read(BinaryArray out, int offset, int count) {
        out.own(offset);
        for (int done = 0; done < count; done += STEP) {
            int step = Math.min(count - done, STEP);
            int start = out.claim(decodeLengths(step));
            byte[] target = out.data();
            byte[] source = previous;
            int before = 0;
            for (int i = 0; i < step; i++) {
                int prefix = (int) prefixes[i];
                System.arraycopy(source, before, target, start, prefix);
                System.arraycopy(data, suffixes.starts[i], target, start + prefix, suffixes.lengths[i]);
                out.starts[offset + done + i] = start;
                out.lengths[offset + done + i] = prefix + suffixes.lengths[i];
                source = target;
                before = start;
                start += prefix + suffixes.lengths[i];
            }
            remember(0, target, before, start - before);
            use(step);
        }
    }

    @Override
    public void skip(int count) {
        for (; count > 0; count -= STEP) {
            int step = Math.min(count, STEP);
            decodeLengths(step);
            for (int i = 0; i < step; i++) {
                remember((int) prefixes[i], data, suffixes.starts[i], suffixes.lengths[i]);
            }
            use(step);
        }
    }

    /** Decodes and checks the lengths of the next values, and returns their sum. */
    private long decodeLengths(int count) {
        lookAhead(count);
        long total = 0;
        long length = previousLength;
        for (int i = 0; i < count; i++) {
            int prefix = (int) prefixes[i];
            if (prefix < 0 || prefix > length) {
                throw new CorruptFileException("A value shares " + prefix + " bytes with one of " + length);
            }
            length = (long) prefix + suffixes.lengths[i];
            if (fixedLength > 0 && length != fixedLength) {
                throw new CorruptFileException("A value has " + length + " bytes, not " + fixedLength);
            }
            total += length;
        }
        return total;
    }

    private void remember(int prefix, byte[] source, int start, int length) {
        previousLength = prefix + length;
        if (previousLength > previous.length) {
            previous = Arrays.copyOf(previous, BinaryArray.grownSize(previous.length, previousLength));
        }
        System.arraycopy(source, start, previous, prefix, length);
    }
}
