package dev.inlay.vector;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Layout;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.TimeUnit;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds an {@link IntVector} or a {@link LongVector}: integers, narrow decimals, dates, times and timestamps. */
// The seconds that go with each getNano come from toSecondOfDay and the like.
@SuppressWarnings({"JavaLocalTimeGetNano", "JavaLocalDateTimeGetNano"})
final class IntegerBuilder extends VectorBuilder {
    private static final BigDecimal TWO_TO_THE_64 = new BigDecimal("18446744073709551616");

    private final PrimitiveType type;
    private final Kind kind;
    private final boolean wide;
    private final boolean integer;
    private final boolean instants;
    private final int scale;
    private final TimeUnit unit;
    private final int unitNanos;

    /** The range of stored values; empty for a column that is always null. */
    private final long least;

    private final long most;

    private int[] ints = {};
    private long[] longs = {};

    IntegerBuilder(Field field, String path, BatchBuilder batch) {
        super(field, path, batch);
        type = (PrimitiveType) field.type();
        kind = type.kind();
        wide = type.layout() == Layout.LONGS;
        integer = type.isInteger();
        instants = type.isInstant();
        scale = type.scale();
        unit = kind == Kind.TIME || kind == Kind.TIMESTAMP ? type.unit() : TimeUnit.NANOS;
        unitNanos = unit.nanos();
        least = unknown ? 1 : type.minStored();
        most = unknown ? 0 : type.maxStored();
    }

    @Override
    public void appendLong(long value) {
        if (!integer) {
            super.appendLong(value);
        } else if (fits(value)) {
            put(value);
        } else {
            throw doesNotFit(value);
        }
    }

    @Override
    public void appendStored(long value) {
        boolean unsignedBits = kind == Kind.UNSIGNED_LONG || (kind == Kind.UNSIGNED_INT && value == (int) value);
        if (!fits(value) && !unsignedBits) {
            throw doesNotFit(kind == Kind.DECIMAL ? BigDecimal.valueOf(value, scale) : value);
        }
        put(value);
    }

    @Override
    public void appendDecimal(BigDecimal value) {
        if (kind != Kind.DECIMAL && !integer) {
            throw wrongType(value);
        }
        long unscaled;
        try {
            unscaled = value.scaleByPowerOfTen(scale).longValueExact();
        } catch (ArithmeticException e) {
            appendUpperHalfOfUnsigned(value);
            return;
        }
        if (!fits(unscaled)) {
            throw doesNotFit(value);
        }
        put(unscaled);
    }

    private void appendUpperHalfOfUnsigned(BigDecimal value) {
        if (kind != Kind.UNSIGNED_LONG
                || value.signum() < 0
                || value.compareTo(TWO_TO_THE_64) >= 0
                || value.stripTrailingZeros().scale() > 0) {
            throw doesNotFit(value);
        }
        put(value.longValue());
    }

    @Override
    public void appendDate(LocalDate value) {
        if (kind != Kind.DATE) {
            throw wrongType(value);
        }
        long day = value.toEpochDay();
        if (!fits(day)) {
            throw doesNotFit(value);
        }
        put(day);
    }

    @Override
    public void appendTime(LocalTime value) {
        if (kind != Kind.TIME) {
            throw wrongType(value);
        }
        putTime(value, value.toSecondOfDay(), value.getNano());
    }

    @Override
    public void appendDateTime(LocalDateTime value) {
        if (kind != Kind.TIMESTAMP || instants) {
            throw wrongType(value);
        }
        putTime(value, value.toEpochSecond(ZoneOffset.UTC), value.getNano());
    }

    @Override
    public void appendInstant(Instant value) {
        if (!instants) {
            throw wrongType(value);
        }
        putTime(value, value.getEpochSecond(), value.getNano());
    }

    private void putTime(Object value, long seconds, int nanos) {
        int fraction = nanos / unitNanos;
        if (fraction * unitNanos != nanos && !batch.truncatesTimes()) {
            throw invalid(value + " is finer than " + type + ". Drop the extra digits with @Truncate on the record"
                    + " component or WriteOptions.withTimeTruncation(true), or keep them in a column of nanoseconds:"
                    + " @Unit(TimeUnit.NANOS)");
        }
        long stored;
        try {
            stored = Times.count(seconds, fraction, unit);
        } catch (InvalidValueException e) {
            throw invalid(value + " is too far from 1970 for " + type + "; a coarser unit reaches further");
        }
        put(stored);
    }

    private boolean fits(long value) {
        return value >= least && value <= most;
    }

    private void put(long value) {
        reserve(1);
        if (wide) {
            longs[size++] = value;
        } else {
            ints[size++] = (int) value;
        }
    }

    @Override
    void resize(int slots) {
        longs = wide ? Arrays.copyOf(longs, slots) : longs;
        ints = wide ? ints : Arrays.copyOf(ints, slots);
    }

    @Override
    void appendEmpty() {
        put(0);
    }

    @Override
    void copyValues(ColumnVector vector, int from, int to) {
        reserve(to - from);
        Object values = wide ? ((LongVector) vector).array() : ((IntVector) vector).array();
        System.arraycopy(values, from, wide ? longs : ints, size, to - from);
        size += to - from;
    }

    @Override
    ColumnVector build(long @Nullable [] validity) {
        return wide ? LongVector.of(longs, size, validity) : IntVector.of(ints, size, validity);
    }
}
