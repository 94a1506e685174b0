package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.DuckDb;
import dev.inlay.benchmarks.engines.InlayReader;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Shapes;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.reader.ParquetReader;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** For each Vector API kernel, a whole scan that leans on it, with and without the API. */
final class SimdJob {
    private SimdJob() {}

    static List<Case> cases(Inputs inputs) {
        // A column with a dictionary would be tested by its entries, and not by a kernel.
        return List.of(
                range(inputs, "ints", Table.SAMPLES, FileLayout.NONE, "scattered", "scattered < 1000"),
                range(inputs, "longs", Table.LINEITEM, FileLayout.NONE, "l_partkey", "l_partkey < 100"),
                range(inputs, "floats", Shapes.SENSORS, FileLayout.ZSTD, "humidity", "humidity < 40"),
                range(inputs, "doubles", Table.EVENTS, FileLayout.NONE, "score", "score < 0.001"),
                scan(inputs, "booleans", Shapes.FLAGS, FileLayout.ZSTD),
                scan(inputs, "streams", Shapes.SENSORS, FileLayout.SPLIT));
    }

    private static Case range(
            Inputs inputs, String kernel, Table table, FileLayout layout, String column, String filter) {
        Query query = Query.of(table.schema(), column);
        Path file = inputs.path(table, layout);
        return of(kernel, () -> DuckDb.checksumWhere(inputs.make(table, layout), query, filter), () -> {
            try (ParquetReader reader = ParquetReader.open(file)) {
                return InlayReader.read(reader.scan().where(filter), query);
            }
        });
    }

    private static Case scan(Inputs inputs, String kernel, Table table, FileLayout layout) {
        Query query = Query.all(table.schema());
        Path file = inputs.path(table, layout);
        return of(kernel, () -> inputs.checksum(table, layout, query), () -> InlayReader.read(file, query));
    }

    private static Case of(String kernel, Callable<Checksum> prepare, Operation scan) {
        List<Contender> contenders =
                List.of(Contender.inlay(() -> scan), new Contender("no-vector", Role.VARIANT, () -> scan));
        return Case.of("simd/" + kernel, 1, prepare, contenders).groupedIn("simd/" + kernel);
    }
}
