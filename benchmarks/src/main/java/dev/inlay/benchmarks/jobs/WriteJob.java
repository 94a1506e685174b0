package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.engines.DuckDb;
import dev.inlay.benchmarks.engines.InlayWriter;
import dev.inlay.benchmarks.engines.ParquetJavaWriter;
import dev.inlay.benchmarks.engines.Polars;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.Writer;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.schema.Field;
import dev.inlay.schema.MapType;
import dev.inlay.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes columns that are in memory to a new file. */
final class WriteJob {
    private WriteJob() {}

    static List<Case> cases(Inputs inputs) {
        List<Case> cases = new ArrayList<>();
        for (Family family : Family.values()) {
            for (Table table : family.tables()) {
                cases.add(write(inputs, family, table, 1));
                cases.add(write(inputs, family, table, 2));
            }
        }
        return cases;
    }

    private static boolean holdsMap(Field field) {
        return field.type() instanceof MapType
                || field.type().children().stream().anyMatch(WriteJob::holdsMap);
    }

    private static Case write(Inputs inputs, Family family, Table table, int cores) {
        Path file = inputs.scratch(table + ".parquet");
        Schema schema = table.schema();
        List<Contender> contenders = new ArrayList<>(List.of(
                Contender.inlay(() -> InlayWriter.write(schema, inputs.load(table), file)),
                new Contender(
                        "trino",
                        Role.JDK25_PEER,
                        () -> Peers.load("TrinoWriter", Writer.class).write(schema, inputs.load(table), file)),
                Contender.peer("duckdb", () -> DuckDb.write(schema, inputs.path(table, FileLayout.ZSTD), file)),
                Contender.peer(
                        "parquet-java", () -> ParquetJavaWriter.defaults().write(schema, inputs.load(table), file))));
        // Polars would write a map as a list of structs.
        if (schema.fields().stream().noneMatch(WriteJob::holdsMap)) {
            contenders.addAll(Peers.polars(() -> Polars.write(schema, inputs.make(table, FileLayout.DUCKDB), file)));
        }
        return Case.of(
                        "write/" + family + "/" + table.name(),
                        cores,
                        () -> inputs.checksum(table, FileLayout.ZSTD, Query.all(schema)),
                        contenders)
                .groupedIn("write/" + family, "write/all");
    }
}
