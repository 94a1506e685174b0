package dev.inlay.reader.summary;

import dev.inlay.InvalidValueException;
import dev.inlay.reader.predicate.PlainEncoding;
import dev.inlay.schema.Kind;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Type;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.LongVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/** The exact sum of integers or decimals, or their average. Only the final sum must fit the type of the result. */
final class IntegerSum extends Accumulator {
    /** The widest decimal that most engines read. */
    private static final int USUAL_PRECISION = 38;

    private static final int DOUBLE_BITS = 53;

    private final String name;
    private final PrimitiveType type;
    private final boolean average;
    private final ValueCount count;
    private final NumberKeys widened;

    /** The sums of the values' 64-bit words, the least significant first. Only wide decimals have more than one. */
    private final List<LongSums> words = new ArrayList<>(List.of(new LongSums()));

    private int capacity;

    IntegerSum(String name, PrimitiveType type, boolean average) {
        this.name = name;
        this.type = type;
        this.average = average;
        this.count = new ValueCount(average);
        this.widened = new NumberKeys(type, false);
    }

    static PrimitiveType typeOfSum(PrimitiveType type) {
        if (type.kind() == Kind.DECIMAL) {
            return Type.decimal(Math.max(type.precision(), USUAL_PRECISION), type.scale());
        }
        return type.kind() == Kind.UNSIGNED_LONG ? type : Type.int64();
    }

    @Override
    void grow(int capacity) {
        this.capacity = capacity;
        count.grow(capacity);
        words.forEach(word -> word.grow(capacity));
    }

    private LongSums word(int position) {
        while (words.size() <= position) {
            LongSums added = new LongSums();
            added.grow(capacity);
            words.add(added);
        }
        return words.get(position);
    }

    @Override
    void add(ColumnVector values, GroupedRows rows) {
        count.add(values, rows);
        if (values instanceof BinaryVector decimals) {
            addWide(decimals, rows);
        } else if (values instanceof LongVector longs) {
            word(0).add(longs.array(), type.isSigned(), rows);
        } else {
            word(0).add(widened.of(values), true, rows);
        }
    }

    /** In two's complement only the most significant word has a sign. */
    private void addWide(BinaryVector decimals, GroupedRows rows) {
        int longest = 0;
        for (int i = 0; i < decimals.size(); i++) {
            longest = Math.max(longest, decimals.length(i));
        }
        if (longest > LogicalType.Decimal.MAX_BYTES) {
            throw new InvalidValueException(name + ": a value of " + longest + " bytes is too long for a decimal");
        }
        long[] values = new long[decimals.size()];
        for (int skipped = 0; skipped < longest; skipped += Long.BYTES) {
            for (int i = 0; i < values.length; i++) {
                values[i] = wordOf(decimals.array(), decimals.start(i), decimals.length(i), skipped);
            }
            word(skipped / Long.BYTES).add(values, skipped + Long.BYTES >= longest, rows);
        }
    }

    /** The eight bytes of a big-endian number that come before its last {@code skipped}, with the sign extended. */
    private static long wordOf(byte[] bytes, int start, int length, int skipped) {
        long word = length == 0 ? 0 : bytes[start] >> 7;
        int end = start + length - skipped;
        for (int at = Math.max(start, end - Long.BYTES); at < end; at++) {
            word = word << 8 | (bytes[at] & 0xFF);
        }
        return word;
    }

    @Override
    void merge(Accumulator other, int[] from, int[] to) {
        IntegerSum that = (IntegerSum) other;
        count.merge(that.count, from, to);
        for (int position = 0; position < that.words.size(); position++) {
            word(position).merge(that.words.get(position), from, to);
        }
    }

    private BigInteger sum(int group) {
        BigInteger sum = words.get(0).of(group);
        for (int position = 1; position < words.size(); position++) {
            sum = sum.add(words.get(position).of(group).shiftLeft(position * Long.SIZE));
        }
        return sum;
    }

    @Override
    ColumnVector results(int[] groups) {
        if (average) {
            return averages(groups);
        }
        PrimitiveType result = typeOfSum(type);
        if (result.kind() == Kind.DECIMAL) {
            BigInteger tooLarge = BigInteger.TEN.pow(result.precision());
            byte[][] sums = new byte[groups.length][];
            for (int i = 0; i < groups.length; i++) {
                BigInteger sum = sum(groups[i]);
                checkFits(sum, sum.abs().compareTo(tooLarge) < 0);
                sums[i] = count.of(groups[i]) == 0 ? null : PlainEncoding.of(sum, result);
            }
            return BinaryVector.of(sums);
        }
        long[] sums = new long[groups.length];
        for (int i = 0; i < groups.length; i++) {
            BigInteger sum = sum(groups[i]);
            checkFits(sum, sum.bitLength() <= result.magnitudeBits());
            sums[i] = sum.longValue();
        }
        return LongVector.of(sums, sums.length, count.validity(groups));
    }

    private void checkFits(BigInteger sum, boolean fits) {
        if (!fits) {
            throw new InvalidValueException(name + " is " + new BigDecimal(sum, type.scale()).toPlainString()
                    + ", which does not fit " + typeOfSum(type) + "; read the column as a wider decimal with Scan.as");
        }
    }

    private ColumnVector averages(int[] groups) {
        BigInteger unit = BigInteger.TEN.pow(type.scale());
        double[] averages = new double[groups.length];
        for (int i = 0; i < groups.length; i++) {
            BigInteger sum = sum(groups[i]);
            BigInteger divisor = unit.multiply(BigInteger.valueOf(Math.max(1, count.of(groups[i]))));
            averages[i] = sum.bitLength() <= DOUBLE_BITS && divisor.bitLength() <= DOUBLE_BITS
                    ? sum.doubleValue() / divisor.doubleValue()
                    : new BigDecimal(sum)
                            .divide(new BigDecimal(divisor), MathContext.DECIMAL128)
                            .doubleValue();
        }
        return DoubleVector.of(averages, averages.length, count.validity(groups));
    }

    @Override
    long byteCount() {
        return count.byteCount() + words.size() * words.get(0).byteCount();
    }
}
