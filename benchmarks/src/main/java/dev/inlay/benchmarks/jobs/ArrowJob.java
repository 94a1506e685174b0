package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.engines.InlayArrowReader;
import dev.inlay.benchmarks.engines.InlayReader;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads every value of a file into Arrow's vectors, beside a scan of Inlay's own batches. */
final class ArrowJob {
    private ArrowJob() {}

    static List<Case> cases(Inputs inputs) {
        List<Case> cases = new ArrayList<>();
        for (Table table : List.of(Table.LINEITEM, Table.TRIPS, Table.EVENTS)) {
            Path file = inputs.path(table, FileLayout.ZSTD);
            Query query = Query.all(table.schema());
            List<Contender> contenders = List.of(
                    Contender.inlay(() -> () -> InlayArrowReader.read(file)),
                    new Contender("batches", Role.BASELINE, () -> () -> InlayReader.read(file, query)));
            for (int cores = 1; cores <= 2; cores++) {
                cases.add(Case.of(
                        "arrow/" + table.name(),
                        cores,
                        () -> inputs.checksum(table, FileLayout.ZSTD, query),
                        contenders));
            }
        }
        return cases;
    }
}
