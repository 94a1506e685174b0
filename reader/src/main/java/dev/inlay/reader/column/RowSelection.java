package dev.inlay.reader.column;

import dev.inlay.MemoryBudget;
import dev.inlay.encoding.decode.ArrayType;
import dev.inlay.encoding.decode.Buffer;
import dev.inlay.vector.LongVector;
import org.jspecify.annotations.Nullable;

/** The rows to read: a run of a row group's rows, or some of that run. */
public final class RowSelection {
    private final Buffer<int[]> rows;
    private long first;
    private int span;
    private int count;
    private boolean last;

    public RowSelection(MemoryBudget.Account memory) {
        rows = new Buffer<>(ArrayType.INTS, memory);
    }

    /** Selects all {@code span} rows from {@code first} on. */
    public void reset(long first, int span) {
        this.first = first;
        this.span = span;
        this.count = span;
        this.last = false;
    }

    /** Says that no later rows are likely to be read, so that pages need be loaded only as far as these. */
    public void expectNoMore() {
        last = true;
    }

    /** Whether the run ends with a selected row. */
    public boolean reachesEnd() {
        return count == span || (count > 0 && rows.array()[count - 1] == span - 1);
    }

    /** The row up to which a page that ends at row {@code end} is likely to be read. */
    long wantedUpTo(long end) {
        int[] selected = rows();
        if (selected == null) {
            return last ? Math.min(end, first + span) : end;
        }
        int before = ColumnReader.firstNotBelow(selected, 0, count, (int) Math.min(end - first, span));
        return before == 0 || (before == count && !last) ? end : first + selected[before - 1] + 1;
    }

    /**
     * Selects {@code count} of the {@code span} rows from {@code first} on. The caller lists them in the array that this
     * returns, ascending and counted from {@code first}.
     */
    public int[] resetToSome(long first, int span, int count) {
        reset(first, span);
        this.count = count;
        return rows.reserve(count);
    }

    /** Keeps the selected rows at {@code kept} ascending positions, which are fewer than all. */
    public void narrow(int[] positions, int kept) {
        if (count == span) {
            System.arraycopy(positions, 0, rows.reserve(span), 0, kept);
        } else {
            ArrayType.INTS.gather(rows.array(), positions, kept, rows.array(), 0);
        }
        count = kept;
    }

    /** Keeps the first {@code kept} selected rows, at least one, and ends the run with the last of them. */
    public void endAfter(int kept) {
        span = count == span ? kept : rows.array()[kept - 1] + 1;
        count = kept;
    }

    /** The row numbers of the selected rows, in a row group that starts at {@code firstRow}. */
    public LongVector rowNumbers(long firstRow, Buffer<long[]> out) {
        long[] numbers = out.reserve(count);
        int[] selected = rows();
        long base = firstRow + first;
        for (int i = 0; i < count; i++) {
            numbers[i] = base + (selected == null ? i : selected[i]);
        }
        return LongVector.of(numbers, count, null);
    }

    /** The length of the run. */
    public int span() {
        return span;
    }

    public int count() {
        return count;
    }

    public long first() {
        return first;
    }

    /** The selected rows, ascending and counted from {@link #first()}; null if they are simply the first ones. */
    int @Nullable [] rows() {
        return count == span ? null : rows.array();
    }
}
