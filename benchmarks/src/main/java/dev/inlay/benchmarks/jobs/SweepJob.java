package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.engines.Condition.Between;
import dev.inlay.benchmarks.engines.InlayReader;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A filtered scan beside a full scan with the same test in user code, from very few rows to all. */
final class SweepJob {
    private static final List<String> PERCENTAGES = List.of("0.01", "0.1", "1", "10", "50", "90", "99", "100");

    private SweepJob() {}

    static List<Case> cases(Inputs inputs) {
        List<Case> cases = new ArrayList<>();
        for (String column : List.of("clustered", "scattered")) {
            for (String percentage : PERCENTAGES) {
                cases.add(sweep(inputs, column, percentage));
            }
        }
        return cases;
    }

    private static Case sweep(Inputs inputs, String column, String percentage) {
        Schema schema = Table.SAMPLES.schema();
        long passing = Math.round(Table.SAMPLE_RANGE * Double.parseDouble(percentage) / 100);
        Query query = Query.of(schema, "token", "amount", "category")
                .where(new Between(schema.field(column), 0, passing - 1));
        Path file = inputs.path(Table.SAMPLES, FileLayout.ZSTD);
        return Case.of(
                "sweep/" + column + "/" + percentage + "%",
                2,
                () -> inputs.checksum(Table.SAMPLES, FileLayout.ZSTD, query),
                List.of(
                        Contender.inlay(() -> () -> InlayReader.read(file, query)),
                        new Contender("inlay-loop", Role.BASELINE, () -> () -> InlayReader.readAndTest(file, query))));
    }
}
