package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.vector.Batch;
import dev.inlay.vector.Gather;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Hands out rows in the order in which they were asked for, and as often. If that order ascends, one batch is held at a
 * time, and else all are.
 */
final class RowReordering implements DerivedSource.Result {
    private final DerivedSource.Result input;
    private final Settings settings;
    private final MemoryBudget.Account memory;
    private final boolean ascending;

    /** For each row of the result, its index among the input's rows. */
    private final int[] order;

    // For each row of the input: the held batch that has it, its position there, and its size.
    private final int[] batchOf;
    private final int[] rowOf;
    private final int[] bytesOf;

    private final List<Batch> held = new ArrayList<>();
    private int arrived;
    private int delivered;

    /** The {@code input} gives the rows at the {@code sorted} positions, in batches that stay valid. */
    RowReordering(
            DerivedSource.Result input,
            long[] sorted,
            long[] positions,
            Settings settings,
            MemoryBudget.Account memory) {
        this.input = input;
        this.settings = settings;
        this.memory = memory.part();
        this.order = new int[positions.length];
        boolean inOrder = true;
        for (int i = 0; i < order.length; i++) {
            order[i] = Arrays.binarySearch(sorted, positions[i]);
            inOrder &= i == 0 || order[i - 1] <= order[i];
        }
        this.ascending = inOrder;
        this.batchOf = new int[sorted.length];
        this.rowOf = new int[sorted.length];
        this.bytesOf = new int[sorted.length];
    }

    @Override
    public @Nullable Batch next() throws IOException {
        if (delivered == order.length) {
            return null;
        }
        if (ascending && order[delivered] >= arrived) {
            held.clear();
            memory.close();
        }
        while (arrived < (ascending ? order[delivered] + 1 : batchOf.length)) {
            hold(input.next());
        }
        int from = delivered;
        int stop = from + Math.min(order.length - from, settings.batchRows);
        long room = MemoryPolicy.BATCH.bytes(settings.budget) - bytesOf[order[delivered++]];
        while (delivered < stop && order[delivered] < arrived && bytesOf[order[delivered]] <= room) {
            room -= bytesOf[order[delivered++]];
        }
        return gather(from, delivered - from);
    }

    private void hold(@Nullable Batch batch) throws IOException {
        if (batch == null) {
            throw new IOException("A file has changed during the scan: it no longer has the rows to take");
        }
        memory.reserve(
                batch.copyByteCount(),
                ascending ? "A batch" : "Taking rows out of order (ascending positions need no such room)");
        for (int row = 0; row < batch.rowCount(); row++, arrived++) {
            batchOf[arrived] = held.size();
            rowOf[arrived] = row;
            bytesOf[arrived] = (int) Math.min(batch.byteCount(row, row + 1), Integer.MAX_VALUE);
        }
        held.add(batch);
    }

    /** Names only the batches that it takes from, so that its time does not grow with the number that are held. */
    private Batch gather(int from, int count) throws IOException {
        List<Batch> used = new ArrayList<>();
        Map<Integer, Integer> placeAmongUsed = new HashMap<>();
        int[] sources = new int[count];
        int[] rows = new int[count];
        for (int i = 0; i < count; i++) {
            int row = order[from + i];
            Integer place = placeAmongUsed.putIfAbsent(batchOf[row], used.size());
            sources[i] = place == null ? used.size() : place;
            rows[i] = rowOf[row];
            if (place == null) {
                used.add(held.get(batchOf[row]));
            }
        }
        return Gather.of(sources, rows, count).from(used, settings.workers);
    }

    @Override
    public void close() throws IOException {
        held.clear();
        try (memory) {
            input.close();
        }
    }
}
