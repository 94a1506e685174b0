package dev.inlay.cli.verify;

import dev.inlay.cli.shell.Text;
import dev.inlay.metadata.Statistics;
import dev.inlay.metadata.ValueOrder;
import dev.inlay.schema.Column;
import dev.inlay.vector.ColumnVector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The true statistics of a page or a chunk. */
final class Observation {
    private final Column column;
    private final ValueOrder order;
    private long values;
    private long nulls;
    private long nans;
    private byte @Nullable [] min;
    private byte @Nullable [] max;

    Observation(Column column) {
        this.column = column;
        this.order = ValueOrder.of(column.type());
    }

    void add(PlainValues plain, ColumnVector leaf, int from, int to) {
        int least = -1;
        int greatest = -1;
        int absent = 0;
        for (int slot = from; slot < to; slot++) {
            if (leaf.isNull(slot)) {
                absent++;
            } else if (PlainValues.isNaN(leaf, slot)) {
                nans++;
            } else if (least < 0) {
                least = slot;
                greatest = slot;
            } else if (plain.isLess(leaf, slot, least)) {
                least = slot;
            } else if (plain.isLess(leaf, greatest, slot)) {
                greatest = slot;
            }
        }
        nulls += absent;
        values += to - from - absent;
        if (least >= 0 && order != ValueOrder.UNDEFINED) {
            widen(plain.encode(leaf, least), plain.encode(leaf, greatest));
        }
    }

    void add(Observation page) {
        values += page.values;
        nulls += page.nulls;
        nans += page.nans;
        if (page.min != null && page.max != null) {
            widen(page.min, page.max);
        }
    }

    private void widen(byte[] least, byte[] greatest) {
        min = min == null || order.compare(least, min) < 0 ? least : min;
        max = max == null || order.compare(greatest, max) > 0 ? greatest : max;
    }

    /** The first claim that the values contradict, or null. */
    @Nullable
    String contradiction(Statistics claimed) {
        // Writers disagree on whether empty lists count as nulls, and no reader relies on that count.
        if (column.maxRepetitionLevel() == 0
                && claimed.nullCount() != Statistics.UNKNOWN
                && claimed.nullCount() != nulls) {
            return "the null count is " + claimed.nullCount() + ", but " + nulls + " values are null";
        } else if (claimed.isAllNull() && values > 0) {
            return "all values are said to be null, but " + values + " are not";
        } else if (claimed.nanCount() != Statistics.UNKNOWN && claimed.nanCount() != nans) {
            return "the NaN count is " + claimed.nanCount() + ", but " + nans + " values are NaN";
        } else if (!claimed.hasBounds() || min == null || max == null) {
            return null;
        }
        int below = order.compare(Objects.requireNonNull(claimed.minBytes()), min);
        int above = order.compare(Objects.requireNonNull(claimed.maxBytes()), max);
        if (below > 0 || above < 0) {
            return "the bounds are " + range(claimed) + ", but the values span "
                    + range(claimed.withBounds(min, true, max, true));
        } else if ((below < 0 && claimed.isMinExact()) || (above > 0 && claimed.isMaxExact())) {
            return "the bounds " + range(claimed) + " are said to be exact, but the values span "
                    + range(claimed.withBounds(min, true, max, true));
        }
        return null;
    }

    private static String range(Statistics bounds) {
        return "[" + Text.shorten(Text.value(bounds.min()), 40) + ", " + Text.shorten(Text.value(bounds.max()), 40)
                + "]";
    }
}
