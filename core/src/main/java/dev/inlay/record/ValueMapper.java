package dev.inlay.record;

import dev.inlay.InvalidValueException;
import dev.inlay.record.JavaShape.Slot;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.TimeUnit;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.SlotReader;
import dev.inlay.vector.Times;
import dev.inlay.vector.ValueClass;
import dev.inlay.vector.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Maps a primitive column to objects. The commonest pairs, which cannot fail, have loops of their own. */
final class ValueMapper extends ColumnMapper {
    /** Eleven years of days: making a date costs several divisions, and real columns repeat few of them. */
    private static final int CACHED_DAYS = 4096;

    /** Unscaled values below this, such as rates, quantities and small prices, share one object each. */
    private static final int CACHED_DECIMALS = 8192;

    private final Class<?> javaClass;
    private final ValueClass valueClass;
    private final PrimitiveType type;
    private final Kind kind;
    private final SlotReader conversion;

    /** The annotated digits, if the column's could differ from them. */
    private final @Nullable PrimitiveType digits;

    private final Map<String, Object> constants = new HashMap<>();
    private final @Nullable Object fallback;

    private @Nullable BinaryVector dictionary;
    private Object[] cached = {};
    private int[] cachedDays = {};

    ValueMapper(Slot target, JavaShape.Leaf leaf, PrimitiveType type, String path) {
        super(target, path);
        this.javaClass = leaf.javaClass();
        this.valueClass = leaf.valueClass();
        this.fallback = leaf.fallback();
        this.type = type;
        this.kind = type.kind();
        this.conversion = new SlotReader(type);
        PrimitiveType annotated =
                leaf.annotatedDigits() && valueClass == ValueClass.BIG_DECIMAL ? leaf.written() : null;
        boolean holdsAll = annotated != null
                && kind == Kind.DECIMAL
                && annotated.scale() == type.scale()
                && annotated.precision() >= type.precision();
        this.digits = holdsAll ? null : annotated;
        if (javaClass.isEnum()) {
            for (Object constant : javaClass.getEnumConstants()) {
                constants.put(((Enum<?>) constant).name(), constant);
            }
        }
    }

    @Override
    Object convert(ColumnVector vector, int from, int to, long @Nullable [] present) {
        if (vector instanceof BinaryVector binaries && valueClass != ValueClass.BYTES) {
            int[] ids = binaries.ids();
            BinaryVector entries = binaries.dictionary();
            if (ids != null && entries != null) {
                return entries(entries, ids, from, to, present);
            }
        } else if (valueClass == ValueClass.DATE) {
            return dates(((IntVector) vector).array(), from, to, present);
        } else if (valueClass == ValueClass.BIG_DECIMAL && kind == Kind.DECIMAL && digits == null) {
            return decimals(((LongVector) vector).array(), type.scale(), from, to, present);
        } else if (valueClass == ValueClass.INSTANT) {
            return instants(((LongVector) vector).array(), type.unit(), from, to, present);
        } else if (valueClass == ValueClass.LONG && kind == Kind.LONG) {
            return boxes(((LongVector) vector).array(), from, to, present);
        } else if (valueClass == ValueClass.INT && kind == Kind.INT) {
            return boxes(((IntVector) vector).array(), from, to, present);
        } else if (valueClass == ValueClass.DOUBLE && vector instanceof DoubleVector doubles) {
            return boxes(doubles.array(), from, to, present);
        }
        Object[] values = new Object[to - from];
        for (int slot = from; slot < to; slot++) {
            if (has(present, slot)) {
                values[slot - from] = value(vector, slot, slot);
            }
        }
        return values;
    }

    /** Converts position {@code index} of a vector or its dictionary, for {@code slot}. */
    private Object value(ColumnVector vector, int index, int slot) {
        Object value;
        try {
            value = valueClass == ValueClass.STRING
                    ? Values.text((BinaryVector) vector, index)
                    : conversion.toObject(vector, index, valueClass);
        } catch (InvalidValueException e) {
            throw misfit(slot, e.getMessage(), null);
        }
        if (digits != null) {
            BigDecimal scaled = digits.fit((BigDecimal) value);
            if (scaled == null) {
                throw misfit(slot, value + " does not fit the component's " + digits, null);
            }
            return scaled;
        } else if (valueClass == ValueClass.STRING && javaClass != String.class) {
            Object constant = constants.getOrDefault(value, fallback);
            if (constant == null) {
                throw misfit(
                        slot,
                        "'" + value + "' is not a constant of " + javaClass.getSimpleName()
                                + "; @Fallback or RecordType.withFallback names one to read in its place",
                        null);
            }
            return constant;
        }
        return value;
    }

    /** Each entry is converted once, and only if a row has it: the others may not fit. */
    private Object[] entries(BinaryVector entries, int[] ids, int from, int to, long @Nullable [] present) {
        if (entries != dictionary) {
            dictionary = entries;
            cached = new Object[entries.size()];
        }
        Object[] converted = cached;
        Object[] values = new Object[to - from];
        for (int slot = from; slot < to; slot++) {
            if (has(present, slot)) {
                Object value = converted[ids[slot]];
                if (value == null) {
                    value = value(entries, ids[slot], slot);
                    converted[ids[slot]] = value;
                }
                values[slot - from] = value;
            }
        }
        return values;
    }

    private Object[] dates(int[] days, int from, int to, long @Nullable [] present) {
        if (cached.length == 0) {
            cached = new Object[CACHED_DAYS];
            cachedDays = new int[CACHED_DAYS];
        }
        Object[] dates = cached;
        int[] keys = cachedDays;
        Object[] values = new Object[to - from];
        for (int slot = from; slot < to; slot++) {
            if (has(present, slot)) {
                int day = days[slot];
                int place = day & (CACHED_DAYS - 1);
                if (keys[place] != day || dates[place] == null) {
                    keys[place] = day;
                    dates[place] = LocalDate.ofEpochDay(day);
                }
                values[slot - from] = dates[place];
            }
        }
        return values;
    }

    private Object[] decimals(long[] unscaled, int scale, int from, int to, long @Nullable [] present) {
        if (cached.length == 0) {
            cached = new Object[CACHED_DECIMALS];
        }
        Object[] small = cached;
        Object[] values = new Object[to - from];
        for (int slot = from; slot < to; slot++) {
            if (has(present, slot)) {
                long number = unscaled[slot];
                boolean shared = (number & -CACHED_DECIMALS) == 0;
                Object value = shared ? small[(int) number] : null;
                if (value == null) {
                    value = BigDecimal.valueOf(number, scale);
                    if (shared) {
                        small[(int) number] = value;
                    }
                }
                values[slot - from] = value;
            }
        }
        return values;
    }

    private static Object[] instants(long[] stored, TimeUnit unit, int from, int to, long @Nullable [] present) {
        Object[] values = new Object[to - from];
        for (int slot = from; slot < to; slot++) {
            if (has(present, slot)) {
                values[slot - from] = Times.instant(stored[slot], unit);
            }
        }
        return values;
    }

    private static Object[] boxes(long[] longs, int from, int to, long @Nullable [] present) {
        Object[] values = new Object[to - from];
        for (int slot = from; slot < to; slot++) {
            values[slot - from] = has(present, slot) ? Long.valueOf(longs[slot]) : null;
        }
        return values;
    }

    private static Object[] boxes(int[] ints, int from, int to, long @Nullable [] present) {
        Object[] values = new Object[to - from];
        for (int slot = from; slot < to; slot++) {
            values[slot - from] = has(present, slot) ? Integer.valueOf(ints[slot]) : null;
        }
        return values;
    }

    private static Object[] boxes(double[] doubles, int from, int to, long @Nullable [] present) {
        Object[] values = new Object[to - from];
        for (int slot = from; slot < to; slot++) {
            values[slot - from] = has(present, slot) ? Double.valueOf(doubles[slot]) : null;
        }
        return values;
    }
}
