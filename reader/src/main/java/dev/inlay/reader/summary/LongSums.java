package dev.inlay.reader.summary;

import java.math.BigInteger;
import java.util.Arrays;

/** An exact sum of longs for each group: a long that wraps around, and how often it has. */
final class LongSums {
    private long[] sums = {};

    /** The multiples of 2^64 that the signed sums lack. */
    private long[] carries = {};

    void grow(int capacity) {
        sums = Arrays.copyOf(sums, capacity);
        carries = Arrays.copyOf(carries, capacity);
    }

    void add(int group, long value) {
        long before = sums[group];
        long after = before + value;
        sums[group] = after;
        if (((before ^ after) & (value ^ after)) < 0) {
            carries[group] += value < 0 ? -1 : 1;
        }
    }

    void addUnsigned(int group, long value) {
        add(group, value);
        carries[group] += value >>> 63;
    }

    void add(long[] values, boolean signed, GroupedRows rows) {
        int[] groups = rows.groups();
        int[] starts = rows.runStarts();
        if (starts != null) {
            for (int run = 0; run + 1 < starts.length; run++) {
                addRun(values, signed, starts[run], starts[run + 1], groups[run]);
            }
        } else if (signed) {
            for (int i = 0, size = rows.rowCount(); i < size; i++) {
                add(groups[i], values[i]);
            }
        } else {
            for (int i = 0, size = rows.rowCount(); i < size; i++) {
                addUnsigned(groups[i], values[i]);
            }
        }
    }

    /** Neither the sum of the upper halves of a batch's values nor that of the lower ones can overflow. */
    private void addRun(long[] values, boolean signed, int from, int to, int group) {
        long flip = signed ? 0 : Long.MIN_VALUE;
        long wrapped = 0;
        long upper = 0;
        for (int i = from; i < to; i++) {
            wrapped += values[i];
            upper += (values[i] ^ flip) >> 32;
        }
        upper += signed ? 0 : (long) (to - from) << 31;
        add(group, wrapped - (upper << 32));
        addUnsigned(group, upper << 32);
        carries[group] += upper >> 32;
    }

    void merge(LongSums other, int[] from, int[] to) {
        for (int i = 0; i < from.length; i++) {
            add(to[i], other.sums[from[i]]);
            carries[to[i]] += other.carries[from[i]];
        }
    }

    BigInteger of(int group) {
        BigInteger sum = BigInteger.valueOf(sums[group]);
        return carries[group] == 0
                ? sum
                : sum.add(BigInteger.valueOf(carries[group]).shiftLeft(Long.SIZE));
    }

    long byteCount() {
        return 16L * sums.length;
    }
}
