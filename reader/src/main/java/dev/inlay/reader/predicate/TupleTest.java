package dev.inlay.reader.predicate;

import dev.inlay.vector.Bitmaps;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Whether some columns together equal a key, or if {@code negated}, are known to differ from all. Immutable. */
final class TupleTest extends JointTest {
    private final TupleKeys keys;
    private final boolean negated;

    TupleTest(List<TestInput> inputs, TupleKeys keys, boolean negated) {
        super(inputs);
        this.keys = keys;
        this.negated = negated;
    }

    @Override
    void mark(InputValues[] values, int size, long[] matches) {
        long[][] codes = new long[values.length][];
        Arrays.setAll(codes, column -> keys.codes(column, values[column], size));
        BitSet nulls = new BitSet();
        for (int row = 0; row < size; row++) {
            nulls.clear();
            for (int column = 0; column < values.length; column++) {
                if (values[column].slot(row) < 0) {
                    nulls.set(column);
                }
            }
            if (negated ? !keys.hasKeyLike(codes, row, nulls) : nulls.isEmpty() && keys.hasKeyLike(codes, row, nulls)) {
                Bitmaps.set(matches, row);
            }
        }
    }
}
