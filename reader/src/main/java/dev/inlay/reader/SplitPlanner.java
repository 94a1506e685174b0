package dev.inlay.reader;

import dev.inlay.format.footer.FooterExcerpt;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.engine.Candidates;
import dev.inlay.reader.engine.Query;
import dev.inlay.reader.engine.ScanRun;
import dev.inlay.reader.source.SkippedRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Packs the row groups that a query leaves into splits, and shares out its offset and limit. */
final class SplitPlanner implements Candidates.Visitor {
    private final Query query;
    private final Query.Terms terms;
    private final long targetBytes;
    private final List<ScanSplit> splits = new ArrayList<>();
    private long toSkip;
    private long wanted;

    private SplitPlanner(Query query, long targetBytes) {
        this.query = query;
        this.terms = query.terms();
        this.targetBytes = targetBytes;
        this.toSkip = query.offset();
        this.wanted = query.limit();
    }

    static List<ScanSplit> plan(Query query, long targetBytes) throws IOException {
        SplitPlanner planner = new SplitPlanner(query, targetBytes);
        Candidates.forEach(query, planner);
        return List.copyOf(planner.splits);
    }

    @Override
    public boolean visit(Candidates file) throws IOException {
        SplitFile origin = SplitFile.of(query.source(), file);
        FooterExcerpt.Cutter footer = new FooterExcerpt.Cutter(file.footer());
        List<RowGroup> rowGroups = file.rowGroups();
        long[] sizes = rowGroups.stream().mapToLong(RowGroup::compressedSize).toArray();
        int next = 0;
        while (next < sizes.length && wanted > 0) {
            int first = next;
            long bytes = sizes[next++];
            while (next < sizes.length && sizes[next] <= targetBytes - bytes) {
                bytes += sizes[next++];
            }
            add(origin, file, rowGroups.subList(first, next), footer, bytes);
        }
        return wanted > 0;
    }

    private void add(SplitFile origin, Candidates file, List<RowGroup> chosen, FooterExcerpt.Cutter footer, long bytes)
            throws IOException {
        long offset = toSkip;
        long limit = wanted;
        if (offset > 0 || limit != Long.MAX_VALUE) {
            long reach = offset + Math.min(limit, Long.MAX_VALUE - offset);
            FilePart part = new FilePart(file.file(), file.footer(), chosen, file.skipped());
            long matches = ScanRun.count(
                    query.over(new OneFileSource(query.source(), part)).rows(0, reach));
            toSkip = Math.max(0, offset - matches);
            if (matches <= offset) {
                return;
            }
            wanted = limit == Long.MAX_VALUE ? limit : limit - (matches - offset);
        }
        List<Integer> indexes = chosen.stream().map(RowGroup::index).toList();
        int first = indexes.get(0);
        int end = indexes.get(indexes.size() - 1) + 1;
        long firstRow = file.firstRows()[first];
        SkippedRows skipped = file.skipped().between(firstRow, file.firstRows()[end]);
        long rowCount = chosen.stream().mapToLong(RowGroup::rowCount).sum();
        SplitFile.Rows rows =
                new SplitFile.Rows(indexes, rowCount, bytes, footer.cut(first, end), firstRow, skipped, offset, limit);
        splits.add(new ScanSplit(origin, rows, terms));
    }
}
