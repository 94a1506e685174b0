package dev.inlay.writer.column;

import dev.inlay.encoding.encode.ByteSink;
import dev.inlay.encoding.encode.Encoders;
import dev.inlay.metadata.Encoding;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.BooleanVector;
import dev.inlay.writer.input.ColumnRows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Booleans as a bitmap. The format gives them no bloom filter, and a dictionary could only make them larger. */
final class BooleanValues implements PageValues {
    private long[] bits = {};
    private int count;

    @Override
    public int count() {
        return count;
    }

    @Override
    public long memory() {
        return 8L * bits.length;
    }

    @Override
    public void clear() {
        count = 0;
    }

    @Override
    public void append(ColumnRows leaf, int from, int to) {
        boolean[] source = ((BooleanVector) leaf.vector()).array();
        long[] present = leaf.present();
        int words = Bitmaps.words(count + ColumnRows.count(present, from, to));
        if (words > bits.length) {
            bits = Arrays.copyOf(bits, RawPage.grown(bits.length, words));
        }
        for (int at = from; at < to; at = (at | 63) + 1) {
            long slots = ColumnRows.bits(present, at, to);
            if (slots != 0) {
                Bitmaps.put(
                        bits, count, slots == -1 ? pack(source, at) : pack(source, at, slots), Long.bitCount(slots));
                count += Long.bitCount(slots);
            }
        }
    }

    private static long pack(boolean[] source, int at) {
        long word = 0;
        for (int i = 0; i < Long.SIZE; i++) {
            word |= (source[at + i] ? 1L : 0L) << i;
        }
        return word;
    }

    private static long pack(boolean[] source, int at, long slots) {
        long word = 0;
        for (int i = 0; slots != 0; slots &= slots - 1) {
            word |= (source[at + Long.numberOfTrailingZeros(slots)] ? 1L : 0L) << i++;
        }
        return word;
    }

    @Override
    public long plainBytes(int first) {
        return (first + 7L) / 8;
    }

    @Override
    public void encode(Encoding encoding, int first, ByteSink sink) {
        Encoders.booleans(encoding, bits, first, sink);
    }

    @Override
    public Bounds bounds(int @Nullable [] ids, int idCount) {
        int trues = Bitmaps.count(bits, 0, count);
        return new Bounds(new byte[] {(byte) (trues == count ? 1 : 0)}, new byte[] {(byte) (trues > 0 ? 1 : 0)}, 0);
    }

    @Override
    public long[] hashes(int first) {
        throw new UnsupportedOperationException("Booleans have no bloom filter");
    }

    @Override
    public PageValues select(int[] positions) {
        throw new UnsupportedOperationException("Booleans have no dictionary");
    }

    @Override
    public Dictionary newDictionary() {
        throw new UnsupportedOperationException("Booleans have no dictionary");
    }
}
