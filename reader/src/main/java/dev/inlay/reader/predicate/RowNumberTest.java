package dev.inlay.reader.predicate;

import dev.inlay.filter.Filter;
import dev.inlay.schema.Type;
import dev.inlay.vector.LongVector;
import java.util.List;

/** Whether a row's position in its file is in a set. It needs no column. Immutable. */
public final class RowNumberTest implements Predicate {
    /** Rows are not told apart in runs shorter than this, since each run makes a batch of its own. */
    private static final int SHORTEST_RUN = 1024;

    private final ValueSet set;
    private final Filter source;

    /** The row number of the row that the other methods call 0. */
    private final long firstRow;

    RowNumberTest(ValueSet set, Filter source, long firstRow) {
        this.set = set;
        this.source = source;
        this.firstRow = firstRow;
    }

    /** A file's predicate for the row group that starts at this row number. */
    public static Predicate inRowGroupAt(long firstRow, Predicate predicate) {
        if (predicate instanceof RowNumberTest test) {
            return new RowNumberTest(test.set, test.source, firstRow);
        } else if (predicate instanceof Complement complement) {
            return new Complement(inRowGroupAt(firstRow, complement.operand()));
        }
        List<Predicate> parts = predicate.parts().stream()
                .map(part -> inRowGroupAt(firstRow, part))
                .toList();
        return predicate instanceof Compound compound ? new Compound(compound.all(), parts) : predicate;
    }

    /** As {@link ValueTest#test}. */
    public void test(LongVector rowNumbers, long[] matches) {
        set.test(rowNumbers, matches);
    }

    /** The verdict on the row group's rows from {@code start} up to {@code end}. */
    Verdict onRows(long start, long end) {
        return set.between(
                PlainEncoding.of(firstRow + start, Type.int64()), PlainEncoding.of(firstRow + end - 1, Type.int64()));
    }

    /** Halves the rows until all or none of a part match, and lists the parts as page indexes would. */
    void divide(long start, long end, RowRanges.Builder candidates, RowRanges.Builder certain) {
        Verdict verdict = onRows(start, end);
        if (verdict == Verdict.SOME && end - start >= 2 * SHORTEST_RUN) {
            long middle = (start + end) >>> 1;
            divide(start, middle, candidates, certain);
            divide(middle, end, candidates, certain);
        } else if (verdict != Verdict.NONE) {
            candidates.add(start, end);
            certain.add(start, verdict == Verdict.ALL ? end : start);
        }
    }

    @Override
    public String toString() {
        return source.toString();
    }
}
