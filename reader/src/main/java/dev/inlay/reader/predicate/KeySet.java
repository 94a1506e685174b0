package dev.inlay.reader.predicate;

import dev.inlay.schema.Kind;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.Float16;
import dev.inlay.vector.VectorOrder;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A set of fixed-width values, as ranges of their keys. */
final class KeySet extends ValueSet {
    private final PrimitiveType type;
    private final KeySpace space;

    /** Whether {@link #ranges} are the members. If the other values make fewer ranges, as after NOT IN, it has those. */
    private final boolean rangesAreMembers;

    private final KeyMatcher ranges;

    /** The most keys to look up in a bloom filter: as many as the filter's intervals, so that no range is spelt out. */
    private final int literals;

    private KeySet(PrimitiveType type, KeySpace space, boolean startsInside, List<Long> boundaries, Intervals values) {
        this.type = type;
        this.space = space;
        this.literals = values.boundaries().size() / 2;
        this.rangesAreMembers = !startsInside || boundaries.size() % 2 == 1;
        int skipped = startsInside && rangesAreMembers ? 1 : 0;
        long[] lows = new long[(boundaries.size() + 1) / 2];
        long[] highs = new long[lows.length];
        for (int i = 0; i < lows.length; i++) {
            int start = 2 * i - skipped;
            lows[i] = start < 0 ? space.min : boundaries.get(start);
            highs[i] = start + 1 == boundaries.size() ? space.max : boundaries.get(start + 1) - 1;
        }
        this.ranges = new KeyMatcher(space, lows, highs);
    }

    static KeySet of(Intervals values, PrimitiveType type) {
        KeySpace space = KeySpace.of(type);
        return space.isFloatingPoint() ? ofFloats(values, type, space) : ofIntegers(values, type, space);
    }

    private static KeySet ofIntegers(Intervals values, PrimitiveType type, KeySpace space) {
        BigInteger min = space == KeySpace.UNSIGNED_LONG ? BigInteger.ZERO : BigInteger.valueOf(space.min);
        BigInteger max = min.add(BigInteger.valueOf(space.max).subtract(BigInteger.valueOf(space.min)));
        StoredIntegers integers = StoredIntegers.of(values, type).within(min, max);
        List<Long> boundaries = new ArrayList<>();
        for (BigInteger boundary : integers.boundaries()) {
            boundaries.add(space.flipUnsigned(boundary.longValue()));
        }
        return new KeySet(type, space, integers.startsInside(), boundaries, values);
    }

    private static KeySet ofFloats(Intervals values, PrimitiveType type, KeySpace space) {
        boolean startsInside = values.startsInside();
        List<Long> boundaries = new ArrayList<>();
        for (Boundary end : values.boundaries()) {
            double value = (Double) end.value();
            long nearest = space == KeySpace.FLOAT ? VectorOrder.key((float) value) : VectorOrder.key(value);
            int order = Double.compare(space.number(nearest), value);
            long boundary = order > 0 || (order == 0 && !end.above()) ? nearest : nearest + 1;
            if (boundary == space.min) {
                startsInside = !startsInside;
            } else if (boundary <= space.max) {
                Intervals.flipAt(boundary, boundaries);
            }
        }
        return new KeySet(type, space, startsInside, boundaries, values);
    }

    @Override
    boolean mark(ColumnVector values, long[] matches) {
        ranges.mark(values, matches);
        return rangesAreMembers;
    }

    @Override
    Verdict overall() {
        return between(space.min, space.max);
    }

    @Override
    Verdict between(byte[] min, byte[] max) {
        return between(key(min), key(max));
    }

    Verdict ofNan() {
        return between(space.max, space.max);
    }

    private Verdict between(long min, long max) {
        Verdict verdict = ranges.between(min, max);
        return rangesAreMembers || verdict == Verdict.SOME ? verdict : Verdict.of(verdict == Verdict.NONE);
    }

    private long key(byte[] plain) {
        long bits = PlainEncoding.toLong(plain, type);
        return switch (type.kind()) {
            case FLOAT16 -> VectorOrder.key(Float16.toFloat((int) bits));
            case FLOAT -> VectorOrder.key(Float.intBitsToFloat((int) bits));
            case DOUBLE -> VectorOrder.key(Double.longBitsToDouble(bits));
            case BOOLEAN, UNSIGNED_INT -> bits & space.max;
            default -> space.flipUnsigned(bits);
        };
    }

    @Override
    @Nullable
    List<byte[]> encodings() {
        boolean fixed = type.physical() != PhysicalType.BYTE_ARRAY && type.physical() != PhysicalType.BOOLEAN;
        long[] keys = fixed && rangesAreMembers ? ranges.keys(literals) : null;
        if (keys == null || (space.isFloatingPoint() && ofNan() == Verdict.ALL)) {
            return null;
        }
        List<byte[]> encodings = new ArrayList<>();
        for (long key : keys) {
            encodings.add(PlainEncoding.of(
                    space.isFloatingPoint() ? bits(space.number(key)) : space.flipUnsigned(key), type));
            if (space.isFloatingPoint() && key == 0) {
                encodings.add(PlainEncoding.of(bits(-0.0), type));
            }
        }
        return encodings;
    }

    private long bits(double number) {
        if (type.kind() == Kind.FLOAT16) {
            return Float16.toBits(number);
        }
        return type.kind() == Kind.FLOAT ? Float.floatToIntBits((float) number) : Double.doubleToLongBits(number);
    }

    @Override
    int cost() {
        return ranges.cost();
    }
}
