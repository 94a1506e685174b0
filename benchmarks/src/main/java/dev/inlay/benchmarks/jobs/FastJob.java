package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.engines.InlayReader;
import dev.inlay.benchmarks.engines.InlayWriter;
import dev.inlay.benchmarks.engines.Polars;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the FAST encoding policy gains a reader over ZSTD files, and what it costs the writer. */
final class FastJob {
    private FastJob() {}

    static List<Case> cases(Inputs inputs) {
        List<Case> cases = new ArrayList<>();
        for (Family family : Family.values()) {
            for (Table table : family.tables()) {
                for (int cores = 1; cores <= 2; cores++) {
                    if (family == Family.MAIN) {
                        cases.add(scan(inputs, table, cores));
                    }
                    cases.add(write(inputs, family, table, cores));
                }
            }
        }
        return cases;
    }

    /** Every peer reads every ZSTD layout that it can, so that the fastest has the file that suits it best. */
    private static Case scan(Inputs inputs, Table table, int cores) {
        Query query = Query.all(table.schema());
        Path fast = inputs.path(table, FileLayout.FAST);
        List<FileLayout> layouts = Polars.isInstalled()
                ? List.of(FileLayout.ZSTD, FileLayout.DUCKDB, FileLayout.POLARS)
                : List.of(FileLayout.ZSTD, FileLayout.DUCKDB);
        List<Contender> contenders = new ArrayList<>();
        contenders.add(Contender.inlay(() -> () -> InlayReader.read(fast, query)));
        for (FileLayout layout : layouts) {
            List<Contender> readers = new ArrayList<>(Peers.reading(inputs.path(table, layout), query));
            readers.addAll(Peers.polars(inputs, table, layout, query));
            for (Contender reader : readers) {
                if (reader.role().isRival()) {
                    contenders.add(new Contender(reader.name() + "@" + layout, reader.role(), reader.setUp()));
                }
            }
        }
        return Case.of(
                "fastscan/" + table.name(),
                cores,
                () -> {
                    for (FileLayout layout : layouts) {
                        inputs.make(table, layout);
                    }
                    return inputs.checksum(table, FileLayout.FAST, query);
                },
                contenders);
    }

    private static Case write(Inputs inputs, Family family, Table table, int cores) {
        Path file = inputs.scratch(table + ".parquet");
        Schema schema = table.schema();
        Contender fast = Contender.inlay(() ->
                new FileWrite(file, schema, InlayWriter.action(schema, inputs.load(table), file, InlayWriter.FAST)));
        Contender usual =
                new Contender("compatible", Role.BASELINE, () -> InlayWriter.write(schema, inputs.load(table), file));
        return Case.of(
                        "fastwrite/" + family + "/" + table.name(),
                        cores,
                        () -> inputs.checksum(table, FileLayout.ZSTD, Query.all(schema)),
                        List.of(fast, usual))
                .groupedIn("fastwrite/" + family, "fastwrite/all");
    }
}
