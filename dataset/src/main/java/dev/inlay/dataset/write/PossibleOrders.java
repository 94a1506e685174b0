package dev.inlay.dataset.write;

import dev.inlay.schema.Column;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ValueOrder;
import dev.inlay.vector.VectorOrder;
import dev.inlay.writer.SortKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The orders that some files may have been sorted in, judged by their rows alone. An order is a list of columns, each
 * ascending with nulls first, as Spark sorts a bucket. It is possible until a step from one row to the next refutes it.
 * Forgetting a step can therefore only make more orders possible, and never loses the true one.
 */
final class PossibleOrders {
    /** The columns whose value rises from one row to the next, and those whose value falls. */
    private record Step(BitSet rising, BitSet falling) {}

    private static final int MOST_REMEMBERED = 4096;
    private static final int MOST_KEYS = 16;

    private final List<SortKey> columns = new ArrayList<>();
    private final List<VectorOrder> orders = new ArrayList<>();
    private final Set<Step> steps = new HashSet<>();

    /** The columns that can begin an order. */
    private final BitSet leading = new BitSet();

    private final Map<BitSet, BitSet> followers = new HashMap<>();

    /** Every order of the columns that have one value for each row. */
    PossibleOrders(Schema schema) {
        for (Column column : schema.columns()) {
            if (column.maxRepetitionLevel() == 0 && ValueOrder.of(column.type()) != ValueOrder.UNDEFINED) {
                columns.add(new SortKey(column.path(), false, true));
                orders.add(new VectorOrder(column.type()));
            }
        }
        leading.set(0, columns.size());
    }

    /** Whether the files were in no order at all. */
    boolean isEmpty() {
        return leading.isEmpty();
    }

    /** Goes through the rows of one file. */
    final class Cursor {
        /** The columns of the batch that holds the row before, and its position there; empty before the first row. */
        private List<ColumnVector> before = List.of();

        private int lastRow;

        /** Gives up the orders that these next rows are not in. */
        void learn(Batch batch) {
            followers.clear();
            List<ColumnVector> keys = keysOf(batch);
            for (int row = 0; row < batch.rowCount() && !isEmpty(); row++) {
                Step step = stepTo(keys, row);
                if (step.falling.intersects(leading) || (!step.falling.isEmpty() && steps.size() < MOST_REMEMBERED)) {
                    steps.add(step);
                    leading.andNot(step.falling);
                }
            }
            keepLastRow();
        }

        /** How many of these next rows follow on in every possible order. */
        int rowsInOrder(Batch batch) {
            List<ColumnVector> keys = keysOf(batch);
            int row = 0;
            while (row < batch.rowCount() && !breaksAnOrder(stepTo(keys, row))) {
                row++;
            }
            keepLastRow();
            return row;
        }

        /** The caller may reuse the memory of its batch. */
        private void keepLastRow() {
            before = before.stream().map(vector -> vector.take(lastRow)).toList();
            lastRow = 0;
        }

        private Step stepTo(List<ColumnVector> keys, int row) {
            Step step = new Step(new BitSet(), new BitSet());
            for (int i = 0; i < before.size(); i++) {
                int change = orders.get(i).compare(keys.get(i), row, before.get(i), lastRow);
                if (change != 0) {
                    (change > 0 ? step.rising : step.falling).set(i);
                }
            }
            before = keys;
            lastRow = row;
            return step;
        }
    }

    private List<ColumnVector> keysOf(Batch batch) {
        return columns.stream().map(key -> batch.column(key.column())).toList();
    }

    /** A step breaks an order whose first columns stay level in it, and whose next one falls. */
    private boolean breaksAnOrder(Step step) {
        BitSet level = new BitSet();
        while (true) {
            BitSet next = (BitSet) followersOf(level).clone();
            if (next.intersects(step.falling)) {
                return true;
            }
            next.andNot(step.rising);
            if (next.equals(level)) {
                return false;
            }
            level = next;
        }
    }

    /** The columns that can come after these: they fall only in steps where one of these rises. */
    private BitSet followersOf(BitSet first) {
        if (followers.size() > MOST_REMEMBERED) {
            followers.clear();
        }
        return followers.computeIfAbsent(first, any -> {
            BitSet next = new BitSet();
            next.set(0, columns.size());
            for (Step step : steps) {
                if (!step.rising.intersects(first)) {
                    next.andNot(step.falling);
                }
            }
            return next;
        });
    }

    /** The keys of a sort that puts rows in all possible orders at once, if any sort by a few columns does. */
    List<SortKey> keys() {
        List<SortKey> keys = new ArrayList<>();
        BitSet taken = new BitSet();
        while (keys.size() < MOST_KEYS && !followersOf(taken).equals(taken)) {
            BitSet before = taken;
            taken = followersOf(before);
            taken.stream().filter(i -> !before.get(i)).forEach(i -> keys.add(columns.get(i)));
        }
        return keys.subList(0, Math.min(MOST_KEYS, keys.size()));
    }
}
