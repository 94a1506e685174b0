package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.engines.DuckDb;
import dev.inlay.benchmarks.engines.Floor;
import dev.inlay.benchmarks.engines.Polars;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Opens a file and reads every value. */
final class ScanJob {
    private ScanJob() {}

    static List<Case> cases(Inputs inputs) {
        List<Case> cases = new ArrayList<>();
        for (Family family : Family.values()) {
            for (Table table : family.tables()) {
                for (FileLayout layout : layouts(family, table)) {
                    cases.add(scan(inputs, family, table, layout, 1));
                    cases.add(scan(inputs, family, table, layout, 2));
                }
            }
        }
        return cases;
    }

    private static List<FileLayout> layouts(Family family, Table table) {
        if (family != Family.MAIN) {
            return List.of(FileLayout.of(table), FileLayout.DUCKDB, FileLayout.FAST);
        }
        List<FileLayout> layouts = new ArrayList<>(
                List.of(FileLayout.ZSTD, FileLayout.SNAPPY, FileLayout.NONE, FileLayout.DUCKDB, FileLayout.FAST));
        if (Polars.isInstalled()) {
            layouts.add(FileLayout.POLARS);
        }
        return layouts;
    }

    private static Case scan(Inputs inputs, Family family, Table table, FileLayout layout, int cores) {
        Path file = inputs.path(table, layout);
        Query query = Query.all(table.schema());
        List<Contender> contenders = new ArrayList<>(Peers.scanning(file, query));
        contenders.removeIf(peer -> layout == FileLayout.FAST && peer.name().equals("trino"));
        contenders.addAll(Peers.polars(inputs, table, layout, query));
        if (family == Family.MAIN) {
            contenders.add(Contender.peer(Contender.DUCKDB_SUM, () -> new DuckDb.Summing(file, query)));
        }
        contenders.add(new Contender("floor", Role.FLOOR, () -> new Floor(file)));
        String writer = layout.isByParquetJava() ? "/by-parquet-java" : "/" + layout;
        return Case.of(
                        "scan/" + family + "/" + table.name() + "/" + layout,
                        cores,
                        () -> inputs.checksum(table, layout, query),
                        contenders)
                .groupedIn("scan/" + family + writer, "scan/all" + writer);
    }
}
