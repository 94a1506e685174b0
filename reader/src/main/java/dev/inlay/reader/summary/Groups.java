package dev.inlay.reader.summary;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.reader.engine.ValueBounds;
import dev.inlay.vector.Batch;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.StructVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The groups of some rows, and their aggregates so far. For one thread at a time. */
final class Groups {
    /** Groups are merged and handed out so many at a time. */
    static final int AT_ONCE = 4096;

    private final List<Operand> keys;
    private final List<AggregateCall.Bound> aggregates;
    private final MemoryBudget.Account memory;
    private final GroupTable table;
    private final List<Accumulator> accumulators;
    private int capacity;

    Groups(List<Operand> keys, List<AggregateCall.Bound> aggregates, MemoryBudget.Account memory) {
        this.keys = keys;
        this.aggregates = aggregates;
        this.memory = memory;
        this.table = new GroupTable(keys.stream().map(Operand::orderedType).toList());
        this.accumulators =
                aggregates.stream().map(AggregateCall.Bound::accumulator).toList();
        makeRoom();
    }

    int size() {
        return table.size();
    }

    long byteCount() {
        return memory.held();
    }

    void add(Batch batch) {
        List<ColumnVector> values = new ArrayList<>();
        for (Operand key : keys) {
            values.add(batch.column(key.path()));
        }
        GroupedRows rows = table.group(values, batch.rowCount());
        makeRoom();
        for (int i = 0; i < accumulators.size(); i++) {
            Operand operand = aggregates.get(i).operand();
            ColumnVector column =
                    operand == null ? StructVector.of(List.of(), batch.rowCount(), null) : batch.column(operand.path());
            accumulators.get(i).add(column, rows);
        }
        book();
    }

    /** Adds a row group that has one value for each key, if its bounds answer every aggregate. Returns whether they do. */
    boolean add(List<ColumnVector> keyValues, List<ValueBounds> operands) {
        for (int i = 0; i < accumulators.size(); i++) {
            if (!accumulators.get(i).isAnsweredBy(operands.get(i))) {
                return false;
            }
        }
        int group = table.groupsOf(keyValues)[0];
        makeRoom();
        for (int i = 0; i < accumulators.size(); i++) {
            accumulators.get(i).add(operands.get(i), group);
        }
        book();
        return true;
    }

    /** Takes over all that {@code other} holds, which must not be used again. */
    void absorb(Groups other) {
        for (int first = 0; first < other.size(); first += AT_ONCE) {
            int[] from = IntStream.range(first, Math.min(other.size(), first + AT_ONCE))
                    .toArray();
            int[] to = table.groupsOf(other.table.keysOf(from));
            makeRoom();
            for (int i = 0; i < accumulators.size(); i++) {
                accumulators.get(i).merge(other.accumulators.get(i), from, to);
            }
            book();
        }
        other.memory.close();
    }

    private void makeRoom() {
        if (capacity < table.size()) {
            capacity = Math.max(1, 2 * Integer.highestOneBit(table.size() - 1));
            for (Accumulator accumulator : accumulators) {
                accumulator.grow(capacity);
                book();
            }
        }
    }

    private void book() {
        long bytes = table.byteCount();
        for (Accumulator accumulator : accumulators) {
            bytes += accumulator.byteCount();
        }
        long most = MemoryPolicy.GROUPS.bytes(memory.budget());
        if (bytes > most) {
            throw new LimitExceededException(String.format(
                    Locale.ROOT,
                    "There are too many groups: the first %,d need more than the %,d bytes that a memory budget of %,d"
                            + " has for them. Group by fewer keys, filter the rows, or raise the budget with"
                            + " withMemoryBudget in the options, or with a larger heap",
                    size(),
                    most,
                    memory.budget().limit()));
        } else if (bytes > memory.held()) {
            memory.reserve(bytes - memory.held(), "A table of groups");
        }
    }

    /** All groups in the order of their keys. */
    int[] sorted() {
        return table.sorted();
    }

    /** The keys of these groups, and then their aggregates. */
    List<ColumnVector> results(int[] groups) {
        List<ColumnVector> columns = new ArrayList<>(table.keysOf(groups));
        accumulators.forEach(accumulator -> columns.add(accumulator.results(groups)));
        return columns;
    }
}
