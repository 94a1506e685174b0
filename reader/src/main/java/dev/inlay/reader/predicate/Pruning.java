package dev.inlay.reader.predicate;

import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.RowGroup;
import dev.inlay.metadata.Statistics;
import dev.inlay.reader.predicate.Predicate.And;
import dev.inlay.reader.predicate.Predicate.Constant;
import dev.inlay.reader.predicate.Predicate.NullTest;
import dev.inlay.reader.predicate.Predicate.Or;
import dev.inlay.schema.Column;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Simplifies a predicate by what a row group's metadata proves. The result matches the same rows of that row group: a
 * test that holds for all rows or none becomes a constant, and one that holds for all values becomes IS NOT NULL.
 */
public final class Pruning {
    /** With more values than this, a bloom filter all but surely has a false positive for one of them. */
    private static final int MOST_PROBES = 4096;

    private Pruning() {}

    public static Predicate byStatistics(Predicate predicate, RowGroup rowGroup) {
        return rowGroup.rowCount() == 0 ? Constant.FALSE : new ByStatistics(rowGroup).simplify(predicate);
    }

    public static Predicate byBloomFilters(Predicate predicate, RowGroupIndexes indexes) {
        return new ByBloomFilters(indexes).simplify(predicate);
    }

    /** Whether {@link #byBloomFilters} would consult a bloom filter about this test. */
    public static boolean probes(ValueTest test) {
        return probesOf(test) != null;
    }

    private static long @Nullable [] probesOf(ValueTest test) {
        long[] hashes = test.set().hashes();
        return hashes != null && hashes.length <= MOST_PROBES ? hashes : null;
    }

    public static Predicate byDictionaries(Predicate predicate, RowGroupIndexes indexes) {
        return new ByDictionaries(indexes).simplify(predicate);
    }

    public static PageVerdicts byPageIndexes(Predicate predicate, RowGroupIndexes indexes) {
        return new PagePruning(indexes).verdicts(predicate);
    }

    /** How many rows match, if the predicate tests a leaf for null and the statistics count its nulls; else -1. */
    public static long count(Predicate predicate, RowGroup rowGroup) {
        if (predicate instanceof NullTest test
                && test.depth() == test.column().fields().size() - 1) {
            ColumnChunk chunk = rowGroup.chunk(test.column());
            long nulls = chunk == null ? Statistics.UNKNOWN : chunk.statistics().nullCount();
            if (nulls != Statistics.UNKNOWN && nulls <= rowGroup.rowCount()) {
                return test.isNull() ? nulls : rowGroup.rowCount() - nulls;
            }
        }
        return -1;
    }

    /** Asks one kind of metadata about each test, and folds the answers into the predicate. */
    private abstract static class Simplifier {
        final RowGroup rowGroup;

        Simplifier(RowGroup rowGroup) {
            this.rowGroup = rowGroup;
        }

        /** The verdict on the rows that are not null. */
        abstract Verdict onValues(ValueTest test);

        final Predicate simplify(Predicate predicate) {
            if (predicate instanceof And and) {
                return simplify(and.parts(), new JunctionBuilder(true));
            } else if (predicate instanceof Or or) {
                return simplify(or.parts(), new JunctionBuilder(false));
            } else if (predicate instanceof NullTest test) {
                Statistics statistics = statistics(test.column());
                return orConstant(test, statistics == null ? Verdict.SOME : Verdicts.onRows(test, statistics));
            } else if (predicate instanceof RowNumberTest test) {
                return orConstant(test, test.onRows(0, rowGroup.rowCount()));
            } else if (predicate instanceof ValueTest test) {
                return switch (onValues(test)) {
                    case NONE -> Constant.FALSE;
                    case SOME -> test;
                    case ALL -> simplify(NullTest.hasValue(test.column()));
                };
            }
            return predicate;
        }

        private static Predicate orConstant(Predicate test, Verdict verdict) {
            return verdict == Verdict.SOME ? test : Constant.of(verdict == Verdict.ALL);
        }

        private Predicate simplify(List<Predicate> parts, JunctionBuilder junction) {
            for (Predicate part : parts) {
                if (!junction.add(simplify(part))) {
                    break;
                }
            }
            return junction.result();
        }

        final @Nullable Statistics statistics(Column column) {
            ColumnChunk chunk = rowGroup.chunk(column);
            return chunk == null ? null : chunk.statistics();
        }
    }

    private static final class ByStatistics extends Simplifier {
        ByStatistics(RowGroup rowGroup) {
            super(rowGroup);
        }

        @Override
        Verdict onValues(ValueTest test) {
            Statistics statistics = statistics(test.column());
            return statistics == null ? Verdict.SOME : Verdicts.onValues(test, statistics, rowGroup.rowCount());
        }
    }

    private static final class ByBloomFilters extends Simplifier {
        private final RowGroupIndexes indexes;

        ByBloomFilters(RowGroupIndexes indexes) {
            super(indexes.rowGroup());
            this.indexes = indexes;
        }

        @Override
        Verdict onValues(ValueTest test) {
            long[] hashes = probesOf(test);
            boolean absent = hashes != null && !indexes.mightContainAny(test.column(), hashes);
            return absent ? Verdict.NONE : Verdict.SOME;
        }
    }

    private static final class ByDictionaries extends Simplifier {
        private final RowGroupIndexes indexes;

        ByDictionaries(RowGroupIndexes indexes) {
            super(indexes.rowGroup());
            this.indexes = indexes;
        }

        @Override
        Verdict onValues(ValueTest test) {
            ColumnVector dictionary = indexes.dictionary(test.column());
            if (dictionary == null) {
                return Verdict.SOME;
            }
            long[] matches = new long[Bitmaps.words(dictionary.size())];
            test.test(dictionary, matches);
            int count = Bitmaps.count(matches, 0, dictionary.size());
            return count == 0 ? Verdict.NONE : count == dictionary.size() ? Verdict.ALL : Verdict.SOME;
        }
    }
}
