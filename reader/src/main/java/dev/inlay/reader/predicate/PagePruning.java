package dev.inlay.reader.predicate;

import dev.inlay.format.ColumnIndex;
import dev.inlay.format.OffsetIndex;
import dev.inlay.metadata.Statistics;
import dev.inlay.reader.predicate.Predicate.And;
import dev.inlay.reader.predicate.Predicate.Constant;
import dev.inlay.reader.predicate.Predicate.NullTest;
import dev.inlay.reader.predicate.Predicate.Or;
import dev.inlay.schema.Column;

/** Turns verdicts on pages into ranges of rows, since the pages of different columns need not line up. */
final class PagePruning {
    private final RowGroupIndexes indexes;
    private final RowRanges allRows;

    PagePruning(RowGroupIndexes indexes) {
        this.indexes = indexes;
        this.allRows = RowRanges.all(indexes.rowGroup().rowCount());
    }

    PageVerdicts verdicts(Predicate predicate) {
        if (predicate instanceof And and) {
            return ofAll(and);
        } else if (predicate instanceof Or or) {
            return ofAny(or);
        } else if (predicate instanceof Constant) {
            RowRanges rows = predicate == Constant.TRUE ? allRows : RowRanges.NONE;
            return new PageVerdicts(rows, rows);
        } else if (predicate instanceof RowNumberTest test) {
            RowRanges.Builder candidates = new RowRanges.Builder();
            RowRanges.Builder certain = new RowRanges.Builder();
            test.divide(0, allRows.rowCount(), candidates, certain);
            return new PageVerdicts(candidates.build(), certain.build());
        }
        return ofTest(predicate, predicate instanceof NullTest test ? test.column() : ((ValueTest) predicate).column());
    }

    private PageVerdicts ofAll(And and) {
        RowRanges candidates = allRows;
        RowRanges certain = allRows;
        for (int i = 0; i < and.parts().size() && !candidates.isEmpty(); i++) {
            PageVerdicts part = verdicts(and.parts().get(i));
            candidates = candidates.intersect(part.candidates());
            certain = certain.intersect(part.certain());
        }
        return new PageVerdicts(candidates, certain);
    }

    private PageVerdicts ofAny(Or or) {
        RowRanges candidates = RowRanges.NONE;
        RowRanges certain = RowRanges.NONE;
        for (int i = 0; i < or.parts().size() && !certain.equals(allRows); i++) {
            PageVerdicts part = verdicts(or.parts().get(i));
            candidates = candidates.union(part.candidates());
            certain = certain.union(part.certain());
        }
        return new PageVerdicts(candidates, certain);
    }

    private PageVerdicts ofTest(Predicate test, Column column) {
        ColumnIndex index = indexes.columnIndex(column);
        OffsetIndex pages = index == null ? null : indexes.offsetIndex(column);
        if (index == null || pages == null) {
            return new PageVerdicts(allRows, RowRanges.NONE);
        }
        RowRanges.Builder candidates = new RowRanges.Builder();
        RowRanges.Builder certain = new RowRanges.Builder();
        for (int page = 0; page < pages.pageCount(); page++) {
            Statistics statistics = index.page(page);
            Verdict verdict = test instanceof NullTest nullTest
                    ? Verdicts.onRows(nullTest, statistics)
                    : Verdicts.onRows((ValueTest) test, statistics, pages.rowCount(page));
            if (verdict != Verdict.NONE) {
                candidates.add(pages.firstRow(page), pages.firstRow(page + 1));
            }
            if (verdict == Verdict.ALL) {
                certain.add(pages.firstRow(page), pages.firstRow(page + 1));
            }
        }
        return new PageVerdicts(candidates.build(), certain.build());
    }
}
