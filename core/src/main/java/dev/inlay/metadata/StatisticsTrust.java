package dev.inlay.metadata;

import static dev.inlay.metadata.Statistics.UNKNOWN;

import dev.inlay.schema.Column;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.StructType;
import dev.inlay.schema.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides which statistics of one column to believe, for its chunks and its pages alike. */
final class StatisticsTrust {
    // The members of the ColumnOrder union.
    private static final int TYPE_ORDER = 1;
    private static final int IEEE_754_TOTAL_ORDER = 2;
    private static final int INT96_TIMESTAMP_ORDER = 3;

    private static final long SECONDS_PER_DAY = 86_400;

    /** Later Julian days overflow 64-bit microseconds, so INT96 values no longer read in the order of their bytes. */
    private static final int LAST_ORDERED_DAY = 109_192_578;

    private final PrimitiveType type;
    private final ValueOrder order;
    private final boolean required;
    private final boolean faultyZeroNullCounts;
    private final boolean usesBounds;
    private final boolean usesDeprecatedBounds;
    private final @Nullable CalendarRebase rebase;

    /**
     * The rules for a column.
     *
     * @param columnOrder the member of the column's ColumnOrder, or 0 if the footer has none
     * @param understood false if the column has an annotation that was set aside, and so an order that is unknown
     */
    StatisticsTrust(
            Column column, int columnOrder, boolean understood, WriterFaults faults, @Nullable CalendarRebase rebase) {
        this.rebase = rebase;
        type = column.type();
        order = ValueOrder.of(type);
        required = column.maxDefinitionLevel() == 0;
        faultyZeroNullCounts = faults.zeroNullCounts();
        boolean bytes = type.physical() == PhysicalType.BYTE_ARRAY || type.length() > 0;
        boolean ordered = understood
                && order != ValueOrder.UNDEFINED
                && type.logical() != LogicalType.Simple.UNKNOWN
                && !isInVariant(column)
                && !(bytes && faults.binaryBounds())
                && !(order == ValueOrder.SIGNED_BYTES && faults.decimalBounds());
        usesBounds = ordered
                && (order == ValueOrder.INT96
                        ? columnOrder == INT96_TIMESTAMP_ORDER
                        : columnOrder == TYPE_ORDER
                                || (columnOrder == IEEE_754_TOTAL_ORDER && order.isFloatingPoint()));
        usesDeprecatedBounds = ordered
                && switch (order) {
                    case BOOLEAN, SIGNED_32, SIGNED_64, FLOAT, DOUBLE -> true;
                    default -> false;
                };
    }

    private static boolean isInVariant(Column column) {
        for (Field field : column.fields()) {
            if (field.type() instanceof StructType struct && struct.logical() instanceof LogicalType.Variant) {
                return true;
            }
        }
        return false;
    }

    /** Whether min_value, max_value and the column index are in the order that Inlay compares by. */
    boolean usesBounds() {
        return usesBounds;
    }

    /** Whether the deprecated min and max are, which were always found by signed comparison. */
    boolean usesDeprecatedBounds() {
        return usesDeprecatedBounds;
    }

    /**
     * Whether a column index agrees with itself and the schema about a page's nulls.
     *
     * @param counted whether the index has null counts at all
     * @param flat whether the column has one entry for each row
     */
    boolean believesPage(boolean nullPage, boolean counted, long nullCount, long rowCount, boolean flat) {
        if (!counted) {
            return !(nullPage && required);
        } else if (nullPage) {
            return !required && (flat ? nullCount == rowCount : nullCount >= rowCount);
        }
        return !flat || nullCount < rowCount;
    }

    /**
     * The counts to believe.
     *
     * @param valueCount how many values and nulls there are, or UNKNOWN
     */
    Statistics counts(long valueCount, long nullCount, long nanCount) {
        long most = valueCount == UNKNOWN ? Long.MAX_VALUE : valueCount;
        long nulls =
                nullCount < 0 || nullCount > most || (nullCount == 0 && faultyZeroNullCounts) ? UNKNOWN : nullCount;
        nulls = required ? 0 : nulls;
        long nans = nanCount < 0 || nanCount > most - Math.max(nulls, 0) ? UNKNOWN : nanCount;
        return Statistics.of(type, nulls, nans, valueCount == 0 || nulls == most);
    }

    /** Adds stored bounds to {@code counts} if they are sound. The arrays may be changed and kept. */
    Statistics withBounds(
            Statistics counts, byte @Nullable [] min, boolean minExact, byte @Nullable [] max, boolean maxExact) {
        if (min == null || max == null || !isValue(min) || !isValue(max)) {
            return counts;
        } else if (counts.isAllNull()) {
            // Bounds say that there is a value and the count says there is none: either may be the wrong one.
            return counts(UNKNOWN, UNKNOWN, UNKNOWN);
        } else if (isNaN(min) || isNaN(max)) {
            // Under the total order all values are NaN; under the type's order NaN may have spoilt the other bound too.
            return counts.mayHaveNaN() ? counts : Statistics.of(type, counts.nullCount(), UNKNOWN, false);
        } else if (order.compare(min, max) > 0) {
            return counts;
        }
        boolean minChanged = giveZeroSign(min, (byte) 0x80);
        boolean maxChanged = giveZeroSign(max, (byte) 0);
        Statistics stored = counts.withBounds(min, minExact && !minChanged, max, maxExact && !maxChanged);
        return rebase == null ? stored : rebase.bounds(stored);
    }

    private boolean isNaN(byte[] bound) {
        return order.isFloatingPoint() && Double.isNaN(order.toDouble(bound, 0));
    }

    /** Widens a zero bound to cover both zeros, and tells whether that changed it. */
    private boolean giveZeroSign(byte[] bound, byte sign) {
        if (!order.isFloatingPoint() || order.toDouble(bound, 0) != 0 || bound[bound.length - 1] == sign) {
            return false;
        }
        bound[bound.length - 1] = sign;
        return true;
    }

    private boolean isValue(byte[] bound) {
        int width = order == ValueOrder.BOOLEAN ? 1 : type.byteWidth();
        if (width != 0 && bound.length != width) {
            return false;
        } else if (type.logical() instanceof LogicalType.Int integer && integer.bits() < 32) {
            int high = ValueOrder.int32(bound, 0) >> (integer.signed() ? integer.bits() - 1 : integer.bits());
            return high == 0 || (high == -1 && integer.signed());
        } else if (type.kind() == Kind.DECIMAL) {
            return bound.length <= LogicalType.Decimal.MAX_BYTES;
        } else if (type.kind() == Kind.TIME) {
            return isTimeOfDay(width == 4 ? ValueOrder.int32(bound, 0) : ValueOrder.int64(bound, 0), type.unit());
        } else if (order == ValueOrder.INT96) {
            int day = ValueOrder.int32(bound, 8);
            return day >= 0 && day <= LAST_ORDERED_DAY && isTimeOfDay(ValueOrder.int64(bound, 0), TimeUnit.NANOS);
        }
        return true;
    }

    private static boolean isTimeOfDay(long time, TimeUnit unit) {
        return time >= 0 && time < SECONDS_PER_DAY * unit.perSecond();
    }
}
