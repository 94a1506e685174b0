package dev.inlay.reader.predicate;

import dev.inlay.format.ColumnIndex;
import dev.inlay.format.OffsetIndex;
import dev.inlay.reader.predicate.Predicate.ColumnTest;
import dev.inlay.reader.predicate.Predicate.Compound;
import dev.inlay.reader.predicate.Predicate.Constant;
import java.io.IOException;

/** Turns verdicts on pages into ranges of rows, since the pages of different columns need not line up. */
final class PagePruning {
    private final RowGroupIndexes indexes;
    private final RowRanges allRows;

    PagePruning(RowGroupIndexes indexes) {
        this.indexes = indexes;
        this.allRows = RowRanges.all(indexes.rowGroup().rowCount());
    }

    PageVerdicts verdicts(Predicate predicate) throws IOException {
        if (predicate instanceof Compound compound) {
            return ofParts(compound);
        } else if (predicate instanceof Constant) {
            RowRanges rows = predicate == Constant.TRUE ? allRows : RowRanges.NONE;
            return new PageVerdicts(rows, rows);
        } else if (predicate instanceof RowNumberTest test) {
            RowRanges.Builder candidates = new RowRanges.Builder();
            RowRanges.Builder certain = new RowRanges.Builder();
            test.divide(0, allRows.rowCount(), candidates, certain);
            return new PageVerdicts(candidates.build(), certain.build());
        }
        return ofTest((ColumnTest) predicate);
    }

    private PageVerdicts ofParts(Compound compound) throws IOException {
        boolean all = compound.all();
        RowRanges candidates = all ? allRows : RowRanges.NONE;
        RowRanges certain = candidates;
        for (int i = 0; i < compound.parts().size() && !(all ? candidates.isEmpty() : certain.equals(allRows)); i++) {
            PageVerdicts part = verdicts(compound.parts().get(i));
            candidates = all ? candidates.intersect(part.candidates()) : candidates.union(part.candidates());
            certain = all ? certain.intersect(part.certain()) : certain.union(part.certain());
        }
        return new PageVerdicts(candidates, certain);
    }

    private PageVerdicts ofTest(ColumnTest test) throws IOException {
        ColumnIndex index = indexes.columnIndex(test.column());
        OffsetIndex pages = index == null ? null : indexes.offsetIndex(test.column());
        if (index == null || pages == null) {
            return new PageVerdicts(allRows, RowRanges.NONE);
        }
        RowRanges.Builder candidates = new RowRanges.Builder();
        RowRanges.Builder certain = new RowRanges.Builder();
        for (int page = 0; page < pages.pageCount(); page++) {
            Verdict verdict = test.onRows(index.page(page), pages.rowCount(page));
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
