package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Measure;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.InlayReader;
import dev.inlay.benchmarks.engines.InlayWriter;
import dev.inlay.benchmarks.engines.PeakMemory;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.SteadyAllocation;
import dev.inlay.benchmarks.tables.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;

/** What Inlay allocates in a scan, and how its time and memory grow with ten times the rows. */
final class MemoryJob {
    /** A write takes these rows over and over, so that they fit in memory and need not be generated meanwhile. */
    private static final Table REPEATED = Table.LINEITEM.withRows(500_000);

    private static final Query ALL = Query.all(Table.LINEITEM.schema());

    private MemoryJob() {}

    static List<Case> cases(Inputs inputs) {
        List<Case> cases = new ArrayList<>();
        for (Family family : Family.values()) {
            family.tables().forEach(table -> cases.add(allocation(inputs, family, table)));
        }
        Table large = Table.LINEITEM.withRows(10 * Table.LINEITEM.rows());
        for (int times : List.of(1, 10)) {
            Table table = times == 1 ? large.head(Table.LINEITEM.rows()) : large;
            cases.addAll(growth(
                    "scanning/" + times + "x",
                    256,
                    () -> inputs.checksum(table, FileLayout.ZSTD, ALL),
                    () -> () -> InlayReader.read(inputs.path(table, FileLayout.ZSTD), ALL)));
        }
        for (int times : List.of(1, 10)) {
            int copies = (int) (times * Table.LINEITEM.rows() / REPEATED.rows());
            cases.addAll(growth(
                    "writing/" + times + "x",
                    512,
                    () -> Checksum.sum(Collections.nCopies(copies, inputs.checksum(REPEATED, FileLayout.ZSTD, ALL))),
                    () -> InlayWriter.write(
                            REPEATED.schema(),
                            Collections.nCopies(copies, inputs.load(REPEATED)).stream()
                                    .flatMap(List::stream)
                                    .toList(),
                            inputs.scratch("repeated.parquet"))));
        }
        return cases;
    }

    private static Case allocation(Inputs inputs, Family family, Table table) {
        FileLayout layout = FileLayout.of(table);
        return Case.of(
                        "allocation/" + family + "/" + table.name(),
                        2,
                        () -> Checksum.sum(Collections.nCopies(
                                SteadyAllocation.COPIES, inputs.checksum(table, layout, Query.all(table.schema())))),
                        List.of(Contender.inlay(() -> new SteadyAllocation(
                                inputs.path(table, layout), table.rows(), inputs.scratch("copies")))))
                .measuring(Measure.ALLOCATION);
    }

    private static List<Case> growth(String name, int heap, Callable<Checksum> prepare, Callable<Operation> setUp) {
        return List.of(
                Case.of("scaling/" + name, 2, prepare, List.of(Contender.inlay(setUp))),
                Case.of("memory/" + name, 2, prepare, List.of(Contender.inlay(() -> new PeakMemory(setUp.call()))))
                        .measuring(Measure.MEMORY)
                        .inHeap(heap));
    }
}
