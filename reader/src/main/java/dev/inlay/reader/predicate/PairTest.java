package dev.inlay.reader.predicate;

import dev.inlay.filter.Filter;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.RowGroup;
import dev.inlay.metadata.Statistics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column against another. Immutable. */
final class PairTest extends JointTest {
    private static final int BELOW = 1;
    private static final int EQUAL = 2;
    private static final int ABOVE = 4;

    /** The outcomes of the comparison that make the test true. */
    private final int accepted;

    private final ExactValues[] values;
    private final PairOrder order;

    /** What is known of one input's values in some rows. The bounds are null if they are not known. */
    record Extent(@Nullable Boundary min, @Nullable Boundary max, boolean mayHaveNulls, boolean isAllNull) {
        static final Extent UNKNOWN = new Extent(null, null, true, false);
    }

    PairTest(TestInput left, Filter.Operator operator, TestInput right) {
        super(List.of(left, right));
        this.accepted = switch (operator) {
            case EQ -> EQUAL;
            case NE -> BELOW | ABOVE;
            case LT -> BELOW;
            case LE -> BELOW | EQUAL;
            case GT -> ABOVE;
            case GE -> ABOVE | EQUAL;
        };
        this.values = new ExactValues[] {new ExactValues(left.type()), new ExactValues(right.type())};
        this.order = PairOrder.of(values[0], values[1]);
    }

    /** The operator that is true of two values where this one is false. */
    static Filter.Operator opposite(Filter.Operator operator) {
        return switch (operator) {
            case EQ -> Filter.Operator.NE;
            case NE -> Filter.Operator.EQ;
            case LT -> Filter.Operator.GE;
            case LE -> Filter.Operator.GT;
            case GT -> Filter.Operator.LE;
            case GE -> Filter.Operator.LT;
        };
    }

    @Override
    void mark(InputValues[] values, int size, long[] matches) {
        InputValues left = values[0];
        InputValues right = values[1];
        for (int position = 0; position < size; position++) {
            int i = left.slot(position);
            int j = right.slot(position);
            if ((i | j) >= 0) {
                int outcome = Integer.signum(order.compare(left.vector(), i, right.vector(), j)) + 1;
                matches[position >>> 6] |= (accepted >>> outcome & 1L) << position;
            }
        }
    }

    /** What a row group's statistics tell of the input on one side. */
    Extent extent(int side, RowGroup rowGroup) {
        TestInput input = inputs.get(side);
        if (input instanceof TestInput.Fixed fixed) {
            Boundary value = values[side].place(fixed.value(), 0);
            return new Extent(value, value, false, false);
        }
        ColumnChunk chunk = input instanceof TestInput.Stored stored ? rowGroup.chunk(stored.column()) : null;
        return chunk == null ? Extent.UNKNOWN : extent(side, chunk.statistics());
    }

    /** What the statistics of a chunk or a page tell of the stored input on one side. */
    Extent extent(int side, Statistics statistics) {
        byte[] min = statistics.minBytes();
        byte[] max = statistics.maxBytes();
        boolean mayLackKey =
                !((TestInput.Stored) inputs.get(side)).route().lookups().isEmpty();
        boolean nulls = mayLackKey || statistics.mayHaveNulls();
        if (min == null || max == null) {
            return new Extent(null, null, nulls, statistics.isAllNull());
        }
        Boundary greatest = statistics.mayHaveNaN() ? ExactValues.place(Double.NaN) : values[side].place(max);
        return new Extent(values[side].place(min), greatest, nulls, false);
    }

    Verdict onRows(Extent left, Extent right) {
        if (left.isAllNull || right.isAllNull) {
            return Verdict.NONE;
        } else if (left.min == null || left.max == null || right.min == null || right.max == null) {
            return Verdict.SOME;
        }
        int lowest = left.min.compareTo(right.max);
        int highest = left.max.compareTo(right.min);
        int possible = (lowest < 0 ? BELOW : 0) | (lowest <= 0 && highest >= 0 ? EQUAL : 0) | (highest > 0 ? ABOVE : 0);
        if ((possible & accepted) == 0) {
            return Verdict.NONE;
        }
        return (possible & ~accepted) == 0 && !left.mayHaveNulls && !right.mayHaveNulls ? Verdict.ALL : Verdict.SOME;
    }
}
