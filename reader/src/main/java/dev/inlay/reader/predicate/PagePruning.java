package dev.inlay.reader.predicate;

import dev.inlay.format.ColumnIndex;
import dev.inlay.format.OffsetIndex;
import dev.inlay.reader.predicate.Predicate.AnyElement;
import dev.inlay.reader.predicate.Predicate.ColumnTest;
import dev.inlay.reader.predicate.Predicate.Complement;
import dev.inlay.reader.predicate.Predicate.Compound;
import dev.inlay.reader.predicate.Predicate.Constant;
import dev.inlay.reader.predicate.Predicate.Routed;
import dev.inlay.schema.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns verdicts on pages into ranges of rows, since the pages of different columns need not line up. For a test of
 * elements, a row is a candidate if any of its elements may match, and certain if all do.
 */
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
        } else if (predicate instanceof ColumnTest test) {
            return ofTest(test);
        } else if (predicate instanceof Complement complement) {
            PageVerdicts operand = verdicts(complement.operand());
            return new PageVerdicts(
                    operand.certain().complement(allRows.rowCount()),
                    operand.candidates().complement(allRows.rowCount()));
        } else if (predicate instanceof Routed routed && !(routed.test() instanceof RowNumberTest)) {
            return along(routed.route(), verdicts(routed.test()));
        } else if (predicate instanceof AnyElement any) {
            PageVerdicts elements = verdicts(any.element());
            // In a page without nulls no list is empty either.
            RowRanges certain = elements.certain().isEmpty()
                    ? RowRanges.NONE
                    : elements.certain().intersect(ofTest(any.list()).certain());
            return along(any.route(), new PageVerdicts(elements.candidates(), certain));
        }
        return predicate instanceof PairTest test ? ofPair(test) : new PageVerdicts(allRows, RowRanges.NONE);
    }

    /** Only rows that may have the route's keys are candidates, and none is known to have them. */
    private PageVerdicts along(Route route, PageVerdicts atEnd) throws IOException {
        PageVerdicts rows = atEnd;
        for (Route.Lookup lookup : route.lookups()) {
            rows = new PageVerdicts(
                    rows.candidates().intersect(verdicts(lookup.key()).candidates()), RowRanges.NONE);
        }
        return rows;
    }

    /** The rows up to {@code end} that share a page of one column. */
    private record Stretch(long end, PairTest.Extent extent) {}

    /** Judges each run of rows in which neither column starts a page. */
    private PageVerdicts ofPair(PairTest test) throws IOException {
        List<Stretch> left = stretches(test, 0);
        List<Stretch> right = stretches(test, 1);
        RowRanges.Builder candidates = new RowRanges.Builder();
        RowRanges.Builder certain = new RowRanges.Builder();
        long start = 0;
        for (int i = 0, j = 0; i < left.size() && j < right.size(); ) {
            long end = Math.min(left.get(i).end, right.get(j).end);
            Verdict verdict = test.onRows(left.get(i).extent, right.get(j).extent);
            candidates.add(start, verdict == Verdict.NONE ? start : end);
            certain.add(start, verdict == Verdict.ALL ? end : start);
            i += left.get(i).end == end ? 1 : 0;
            j += right.get(j).end == end ? 1 : 0;
            start = end;
        }
        return new PageVerdicts(candidates.build(), certain.build());
    }

    private List<Stretch> stretches(PairTest test, int side) throws IOException {
        Column column = test.inputs.get(side) instanceof TestInput.Stored stored ? stored.column() : null;
        ColumnIndex index = column == null ? null : indexes.columnIndex(column);
        OffsetIndex pages = column == null || index == null ? null : indexes.offsetIndex(column);
        if (index == null || pages == null) {
            return List.of(new Stretch(allRows.rowCount(), test.extent(side, indexes.rowGroup())));
        }
        List<Stretch> stretches = new ArrayList<>();
        for (int page = 0; page < pages.pageCount(); page++) {
            stretches.add(new Stretch(pages.firstRow(page + 1), test.extent(side, index.page(page))));
        }
        return stretches;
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
