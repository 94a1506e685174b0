package dev.inlay.reader.engine;

import dev.inlay.ParquetException;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.column.ChunkPages;
import dev.inlay.reader.column.PageDirectory;
import dev.inlay.reader.predicate.Predicate;
import dev.inlay.reader.predicate.RowRanges;
import dev.inlay.reader.source.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans a query exactly as a scan does, and adds up what each kind of pruning leaves. */
public final class PruningStages {
    /** What is left after one stage. */
    public static final class Tally {
        public final String name;
        public long files;
        public long rowGroups;
        public long rows;
        public long pages;
        public long bytes;
        private @Nullable FileScan lastFile;

        private Tally(String name) {
            this.name = name;
        }

        private void add(RowGroupScan rowGroup, List<ChunkPages> chunks, RowRanges left) throws IOException {
            if (left.isEmpty()) {
                return;
            }
            files += rowGroup.file.equals(lastFile) ? 0 : 1;
            lastFile = rowGroup.file;
            rowGroups++;
            rows += left.rowCount();
            for (ChunkPages chunk : chunks) {
                if (left.rowCount() < rowGroup.rowGroup.rowCount() && chunk.isSeekable()) {
                    add(chunk.directory(), left);
                } else {
                    pages += chunk.statedPageCount() > 0
                            ? chunk.statedPageCount()
                            : chunk.directory().count();
                    bytes += chunk.metadata().compressedSize();
                }
            }
        }

        private void add(PageDirectory directory, RowRanges left) {
            bytes += directory.dictionarySize();
            for (int page : ExpectedReads.pagesOf(directory, left)) {
                pages++;
                bytes += directory.size(page);
            }
        }
    }

    private final List<Tally> tallies = Stream.of(
                    "in all", "after statistics", "after bloom filters", "after dictionaries", "after page indexes")
            .map(Tally::new)
            .toList();
    private final ScanRun run;

    private PruningStages(ScanRun run) {
        this.run = run;
    }

    public static PruningStages of(Query query) throws IOException {
        try (ScanRun run = new ScanRun(query)) {
            PruningStages survey = new PruningStages(run);
            for (SourceFile source : run.listing.files()) {
                FileScan file = FileScan.open(run, source, false);
                try {
                    for (RowGroup rowGroup : file.rowGroups) {
                        survey.add(file, rowGroup);
                    }
                } finally {
                    file.release();
                }
            }
            return survey;
        }
    }

    public List<Tally> tallies() {
        return run.query.filter() == null ? tallies.subList(0, 1) : tallies;
    }

    public int filesPruned() {
        return run.listing.pruned();
    }

    private void add(FileScan file, RowGroup rowGroup) throws IOException {
        Predicate predicate = file.byStatistics(rowGroup);
        RowGroupScan scan = new RowGroupScan(run, file, rowGroup, predicate);
        file.retain(1);
        try {
            RowRanges all = RowRanges.all(rowGroup.rowCount());
            List<RowRanges> left =
                    new ArrayList<>(List.of(all, predicate == Predicate.Constant.FALSE ? RowRanges.NONE : all));
            scan.prune(left::add);
            List<ChunkPages> chunks = new ArrayList<>();
            for (int leaf = 0; leaf < file.columns.size(); leaf++) {
                chunks.add(scan.chunk(leaf));
            }
            // A column that only a settled test needed is not read in the end.
            List<ChunkPages> needed = scan.plan();
            for (int stage = 0; stage < tallies.size(); stage++) {
                try {
                    tallies.get(stage).add(scan, stage == tallies.size() - 1 ? needed : chunks, left.get(stage));
                } catch (ParquetException e) {
                    throw scan.locate(e);
                }
            }
        } finally {
            scan.close();
        }
    }
}
