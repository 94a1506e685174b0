package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.engines.InlayReader;
import dev.inlay.benchmarks.engines.InlayWriter;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Table;
import java.util.List;
import java.util.concurrent.Callable;

/** Shows that memory does not grow with the file: ten times the usual lineitem, in small heaps. */
final class MemoryJob {
    private MemoryJob() {}

    static List<Case> cases(Inputs inputs) {
        Table table = Table.LINEITEM.withRows(10 * Table.LINEITEM.rows());
        Query query = Query.all(table.schema());
        Callable<Checksum> prepare = () -> inputs.checksum(table, FileLayout.ZSTD, query);
        Contender scan = Contender.inlay(() -> () -> InlayReader.read(inputs.path(table, FileLayout.ZSTD), query));
        Contender write =
                Contender.inlay(() -> InlayWriter.write(table.schema(), table, inputs.scratch(table + ".parquet")));
        return List.of(
                Case.of("memory/scanning", 2, prepare, List.of(scan)).onceInHeap(256),
                Case.of("memory/writing", 2, prepare, List.of(write)).onceInHeap(512));
    }
}
