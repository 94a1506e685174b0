package dev.inlay.reader.predicate;

import dev.inlay.metadata.Statistics;
import dev.inlay.reader.predicate.Predicate.NullTest;
import dev.inlay.schema.Column;

/** What the statistics of a chunk or a page prove about a test. */
final class Verdicts {
    private Verdicts() {}

    static Verdict onRows(NullTest test, Statistics statistics) {
        Column column = test.column();
        if (!statistics.mayHaveNulls()) {
            return Verdict.of(!test.isNull());
        }
        // Entries without a value are nulls of the tested field only if nothing under it can be null or empty.
        boolean sameNulls = column.definitionLevel(test.depth()) == column.maxDefinitionLevel();
        return sameNulls && statistics.isAllNull() ? Verdict.of(test.isNull()) : Verdict.SOME;
    }

    static Verdict onRows(ValueTest test, Statistics statistics, long rowCount) {
        Verdict verdict = onValues(test, statistics, rowCount);
        return verdict == Verdict.ALL && statistics.mayHaveNulls() ? Verdict.SOME : verdict;
    }

    /** The verdict on the rows that are not null. */
    static Verdict onValues(ValueTest test, Statistics statistics, long rowCount) {
        if (statistics.isAllNull()) {
            return Verdict.NONE;
        }
        byte[] min = statistics.minBytes();
        byte[] max = statistics.maxBytes();
        Verdict numbers = min != null && max != null ? test.set().between(min, max) : Verdict.SOME;
        if (!statistics.mayHaveNaN() || !(test.set() instanceof KeySet floats)) {
            return numbers;
        }
        boolean onlyNan = min == null && statistics.nanCount() == rowCount - Math.max(0, statistics.nullCount());
        return onlyNan && statistics.nanCount() > 0 ? floats.ofNan() : numbers.and(floats.ofNan());
    }
}
