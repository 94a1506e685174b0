package dev.inlay.text;

import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Type;
import org.jspecify.annotations.Nullable;

/** What the numbers of a column have in common, when read with one decimal mark. */
final class NumberProfile {
    private static final int LONG_DIGITS = 18;

    /** The most that other engines read. */
    private static final int MAX_DIGITS = 38;

    /** More places than this come from measuring or computing, not from a price list. */
    private static final int MAX_FIXED_SCALE = 9;

    final byte mark;
    long count;
    long finiteCount;

    /** How many have the decimal mark. */
    long markedCount;

    long addressCount;
    boolean commaGroups;
    boolean otherGroups;
    int maxScale;
    private int minScale = Integer.MAX_VALUE;
    private int maxWholeDigits;
    private boolean padded;
    private boolean exponents;
    private boolean floatSpellings;
    private boolean needsFloat;
    private boolean exceedsInt;
    private boolean exceedsLong;
    private boolean exceedsDouble;

    NumberProfile(char mark) {
        this.mark = (byte) mark;
    }

    void add(NumberText number) {
        count++;
        needsFloat |= number.needsFloat();
        if (number.finite) {
            finiteCount++;
            markedCount += number.hasMark ? 1 : 0;
            addressCount += number.mayBeAddress() ? 1 : 0;
            commaGroups |= number.grouping == NumberText.Grouping.COMMAS;
            otherGroups |= number.grouping == NumberText.Grouping.OTHER;
            maxScale = Math.max(maxScale, number.scale);
            minScale = Math.min(minScale, number.scale);
            maxWholeDigits = Math.max(maxWholeDigits, number.precision - number.scale);
            padded |= number.isPadded();
            exponents |= number.hasExponent;
            floatSpellings |= (number.hasExponent || number.scale > 0) && !number.mayBeCode();
            exceedsLong |= !number.fitsLong(0);
            exceedsInt = exceedsInt || exceedsLong || number.unscaled(0) != (int) number.unscaled(0);
            exceedsDouble = exceedsDouble || !number.toDouble();
        }
    }

    void merge(NumberProfile other) {
        count += other.count;
        finiteCount += other.finiteCount;
        markedCount += other.markedCount;
        addressCount += other.addressCount;
        commaGroups |= other.commaGroups;
        otherGroups |= other.otherGroups;
        maxScale = Math.max(maxScale, other.maxScale);
        minScale = Math.min(minScale, other.minScale);
        maxWholeDigits = Math.max(maxWholeDigits, other.maxWholeDigits);
        padded |= other.padded;
        exponents |= other.exponents;
        floatSpellings |= other.floatSpellings;
        needsFloat |= other.needsFloat;
        exceedsInt |= other.exceedsInt;
        exceedsLong |= other.exceedsLong;
        exceedsDouble |= other.exceedsDouble;
    }

    boolean isGrouped() {
        return commaGroups || otherGroups;
    }

    /** Whether all are whole numbers but for some such as 12E3. */
    boolean mayBeCodes() {
        return exponents && !floatSpellings;
    }

    boolean fits(PrimitiveType type) {
        if (type.kind() == Kind.DECIMAL) {
            return !needsFloat && maxScale <= type.scale() && maxWholeDigits <= type.precision() - type.scale();
        } else if (type.equals(Type.int32())) {
            return !needsFloat && !exponents && maxScale == 0 && !exceedsInt;
        }
        return type.kind() == Kind.DOUBLE && !exceedsDouble;
    }

    /** The decimal that gives every number back, or null if there is none. */
    @Nullable
    Type decimal() {
        int digits = maxWholeDigits + maxScale;
        return needsFloat || digits > MAX_DIGITS
                ? null
                : Type.decimal(digits <= LONG_DIGITS ? LONG_DIGITS : MAX_DIGITS, maxScale);
    }

    /** The type that gives every number back, or null if there is none. */
    @Nullable
    Type type() {
        Type decimal = decimal();
        if (!needsFloat && !exponents && maxScale == 0) {
            return exceedsLong ? decimal : Type.int64();
        }
        boolean fixed = !exponents && maxScale <= MAX_FIXED_SCALE && (padded || (minScale == maxScale && maxScale > 1));
        return exceedsDouble || (fixed && decimal != null) ? decimal : Type.float64();
    }
}
