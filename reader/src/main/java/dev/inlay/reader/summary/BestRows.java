package dev.inlay.reader.summary;

import dev.inlay.MemoryBudget;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.StructVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The best rows so far, each with its keys, the columns that are carried along, its file and its row number. Rows pile
 * up to twice the number that is wanted, and are then sorted and cut back. Thread-safe.
 */
final class BestRows {
    /** Sorting takes a prefix and two positions for each row, and a second copy of the rows. */
    private static final int SORTING_BYTES_PER_ROW = 16;

    private final List<OrderKey> order;
    private final int wanted;
    private final Schema carried;
    private final Schema held;
    private final MemoryBudget.Account memory;

    // Guarded by this.
    private final List<Batch> batches = new ArrayList<>();
    private long rowCount;
    private boolean sorted = true;

    /** The rank of the last row that was kept, once there are enough. No later row that is worse can be wanted. */
    private volatile @Nullable Rank last;

    /** The {@code carried} fields are top-level fields of the batches that are added. */
    BestRows(List<OrderKey> order, int wanted, Schema carried, MemoryBudget.Account memory) {
        this.order = order;
        this.wanted = wanted;
        this.carried = carried;
        this.memory = memory;
        List<Type> types = new ArrayList<>();
        order.forEach(key -> types.add(key.column().field().type()));
        carried.fields().forEach(field -> types.add(field.type()));
        types.addAll(List.of(Type.int32(), Type.int64()));
        List<Field> fields = new ArrayList<>();
        types.forEach(type -> fields.add(Field.optional(Integer.toString(fields.size()), type)));
        this.held = Schema.of(fields);
    }

    /** Whether rows of this rank, or worse, may yet be among the best. */
    boolean hasRoomFor(Rank rank) {
        Rank worst = last;
        return worst == null || Rank.compare(order, rank, worst) < 0;
    }

    /** Keeps what may be wanted of a batch. The {@code ranking} is the calling thread's own. */
    void add(RowRanking ranking, Batch batch, int file, long[] rowNumbers) {
        List<ColumnVector> columns = new ArrayList<>();
        for (OrderKey key : order) {
            columns.add(batch.column(key.column().path()));
        }
        int[] rows = ranking.best(columns, file, rowNumbers, wanted, last);
        if (rows.length == 0) {
            return;
        }
        carried.fields().forEach(field -> columns.add(narrow(batch.column(field.name()), field.type())));
        columns.replaceAll(column -> column.take(rows));
        columns.add(IntVector.of(Arrays.stream(rows).map(row -> file).toArray()));
        columns.add(LongVector.of(
                Arrays.stream(rows).mapToLong(row -> rowNumbers[row]).toArray()));
        synchronized (this) {
            hold(Batch.of(held, rows.length, columns));
            sorted = false;
            if (rowCount >= (last == null ? wanted : 2L * wanted)) {
                cutBack();
            }
        }
    }

    /** Drops the fields of a struct that were read only as keys. Those come after the others. */
    private static ColumnVector narrow(ColumnVector vector, Type wanted) {
        if (!(vector instanceof StructVector struct)) {
            return vector;
        }
        List<ColumnVector> fields = new ArrayList<>();
        for (Field field : wanted.children()) {
            fields.add(narrow(struct.field(fields.size()), field.type()));
        }
        return StructVector.of(fields, struct.size(), struct.validity());
    }

    private int fileColumn() {
        return held.fields().size() - 2;
    }

    private void hold(Batch rows) {
        memory.reserve(
                2 * rows.copyByteCount() + (long) SORTING_BYTES_PER_ROW * rows.rowCount(),
                "Holding the " + wanted + " rows of top");
        batches.add(rows);
        rowCount += rows.rowCount();
    }

    /** Sorts the rows and drops all but the wanted number, which makes {@link #hasRoomFor} as strict as it can be. */
    synchronized void cutBack() {
        if (sorted) {
            return;
        }
        Batch all = Batch.concat(batches);
        int[] ranked = Positions.sort(
                Positions.upTo(all.rowCount()),
                new RowRanking(order).comparator(all.columns().subList(0, order.size()), byPosition(all)));
        Batch best = all.take(Arrays.copyOf(ranked, Math.min(wanted, ranked.length)));
        batches.clear();
        rowCount = 0;
        memory.close();
        hold(best);
        sorted = true;
        if (best.rowCount() == wanted) {
            Batch row = best.slice(wanted - 1, wanted);
            last = new Rank(new ArrayList<>(row.columns().subList(0, order.size())), files(row)[0], rowNumbers(row)[0]);
        }
    }

    /** The rows in their order, or null if there are none. The methods below take them apart. */
    synchronized @Nullable Batch finish() {
        cutBack();
        return batches.isEmpty() ? null : batches.get(0);
    }

    Batch carried(Batch rows) {
        return Batch.of(carried, rows.rowCount(), rows.columns().subList(order.size(), fileColumn()));
    }

    int[] files(Batch rows) {
        return rows.ints(fileColumn()).array();
    }

    long[] rowNumbers(Batch rows) {
        return rows.longs(fileColumn() + 1).array();
    }

    /** The order of the rows in the input. */
    IntBinaryOperator byPosition(Batch rows) {
        int[] files = files(rows);
        long[] numbers = rowNumbers(rows);
        return (a, b) ->
                files[a] != files[b] ? Integer.compare(files[a], files[b]) : Long.compare(numbers[a], numbers[b]);
    }
}
