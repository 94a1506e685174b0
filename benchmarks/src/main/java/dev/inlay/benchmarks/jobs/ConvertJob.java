package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.DuckDb;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.engines.InlayCommand;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** About 1 GB of CSV to Parquet with inferred types: {@code inlay convert} as a whole process, beside DuckDB. */
final class ConvertJob {
    private ConvertJob() {}

    static List<Case> cases(Inputs inputs) {
        return List.of(
                convert(inputs, Table.LINEITEM.withRows(8_000_000)),
                convert(inputs, Table.TRIPS.withRows(10_000_000)),
                convert(inputs, Table.EVENTS.withRows(22_000_000)));
    }

    /** A table as DuckDB writes CSV. */
    static Path csv(Inputs inputs, Table table) throws Exception {
        return inputs.cached(table + ".csv", file -> DuckDb.toCsv(inputs.make(table, FileLayout.ZSTD), file));
    }

    /** Each runs once, since a new process never warms up. */
    private static Case convert(Inputs inputs, Table table) {
        Path target = inputs.scratch(table + "-converted.parquet");
        Callable<Checksum> prepare = () -> {
            csv(inputs, table);
            return inputs.checksum(table, FileLayout.ZSTD, Query.all(table.schema()));
        };
        Contender inlay = Contender.inlay(() -> {
            InlayCommand.prepare();
            Path source = inPageCache(csv(inputs, table));
            return judged(inputs, table, target, () -> InlayCommand.run(Redirect.DISCARD, "convert", source, target));
        });
        Contender duckDb = Contender.peer("duckdb", () -> {
            // Loads the native library, which is not to be timed.
            DuckDb.connect().close();
            Path source = inPageCache(csv(inputs, table));
            return judged(inputs, table, target, () -> DuckDb.fromCsv(source, target));
        });
        return Case.of("csv/" + table.name(), 2, prepare, List.of(inlay, duckDb))
                .onceInHeap(512);
    }

    /** With no warm-up run, the first contender would otherwise fetch the file from the disk for the second. */
    private static Path inPageCache(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return file;
    }

    private static Operation judged(Inputs inputs, Table table, Path target, FileWrite.Action action) {
        Path original = inputs.path(table, FileLayout.ZSTD);
        return new FileWrite(
                target, action, () -> DuckDb.checksumInTypesOf(original, target, Query.all(table.schema())));
    }
}
