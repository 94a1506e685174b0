package dev.inlay.reader.predicate;

import dev.inlay.filter.Filter;
import dev.inlay.filter.Junction;
import dev.inlay.metadata.Statistics;
import dev.inlay.schema.Column;
import dev.inlay.vector.ColumnVector;

/** Whether a column's value is in a set: every comparison, BETWEEN, IN and LIKE, or several on one column. Thread-safe. */
public final class ValueTest implements Predicate.ColumnTest {
    private final Column column;
    private final ValueSet set;
    private final Filter source;

    private ValueTest(Column column, ValueSet set, Filter source) {
        this.column = column;
        this.set = set;
        this.source = source;
    }

    /** The test, or a simpler one if all values of the column's type are in the set, or none. */
    static Predicate of(Column column, ValueSet set, Filter source) {
        return switch (set.overall()) {
            case NONE -> Constant.FALSE;
            case SOME -> new ValueTest(column, set, source);
            case ALL -> NullTest.hasValue(column);
        };
    }

    @Override
    public Column column() {
        return column;
    }

    /**
     * Overwrites the words of {@code matches} that hold the first {@code values.size()} bits. Bits of null slots, and
     * those past the size, are clear.
     *
     * @param values in the layout of the file's column, and without a dictionary
     */
    public void test(ColumnVector values, long[] matches) {
        set.test(values, matches);
    }

    /** Roughly the time that a value takes, where comparing an integer takes 1. */
    public int cost() {
        return set.cost();
    }

    @Override
    public Verdict onRows(Statistics statistics, long rowCount) {
        Verdict verdict = onValues(statistics, rowCount);
        return verdict == Verdict.ALL && statistics.mayHaveNulls() ? Verdict.SOME : verdict;
    }

    /** The verdict on the rows that are not null. */
    Verdict onValues(Statistics statistics, long rowCount) {
        if (statistics.isAllNull()) {
            return Verdict.NONE;
        }
        byte[] min = statistics.minBytes();
        byte[] max = statistics.maxBytes();
        Verdict numbers = min != null && max != null ? set.between(min, max) : Verdict.SOME;
        if (!statistics.mayHaveNaN() || !(set instanceof KeySet floats)) {
            return numbers;
        }
        // Only outside lists and maps do the rows tell how many values there are.
        boolean onlyNan = min == null
                && column.maxRepetitionLevel() == 0
                && statistics.nanCount() == rowCount - Math.max(0, statistics.nullCount());
        return onlyNan && statistics.nanCount() > 0 ? floats.ofNan() : numbers.and(floats.ofNan());
    }

    ValueSet set() {
        return set;
    }

    boolean isMerged() {
        return source instanceof Junction;
    }

    @Override
    public String toString() {
        return source.toString();
    }
}
