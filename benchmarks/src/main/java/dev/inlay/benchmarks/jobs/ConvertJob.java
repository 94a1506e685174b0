package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.DuckDb;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.engines.InlayCommand;
import dev.inlay.benchmarks.engines.Polars;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.text.Csv;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** CSV to Parquet with inferred types: {@code inlay convert} as a whole process, and the library in a warm JVM. */
final class ConvertJob {
    private ConvertJob() {}

    static List<Case> cases(Inputs inputs) {
        List<Case> cases = new ArrayList<>();
        for (Table table : Table.MAIN) {
            cases.add(convert(inputs, table.withRows(rowsInGigabyte(table))));
        }
        cases.add(inProcess(inputs, Table.LINEITEM));
        return cases;
    }

    private static long rowsInGigabyte(Table table) {
        return switch (table.name()) {
            case "lineitem" -> 8_000_000;
            case "trips" -> 10_000_000;
            case "events" -> 22_000_000;
            case "flights" -> 27_000_000;
            default -> throw new IllegalArgumentException(table.name());
        };
    }

    /** A table as DuckDB writes CSV. */
    static Path csv(Inputs inputs, Table table) throws Exception {
        return inputs.cached(table + ".csv", file -> DuckDb.toCsv(inputs.make(table, FileLayout.ZSTD), file));
    }

    /** Each runs once, since a new process never warms up. */
    private static Case convert(Inputs inputs, Table table) {
        Path target = target(inputs, table);
        Contender inlay = Contender.inlay(() -> {
            InlayCommand.prepare();
            Path source = inPageCache(csv(inputs, table));
            return judged(inputs, table, () -> InlayCommand.run(Redirect.DISCARD, "convert", source, target));
        });
        return besidePeers("csv/" + table.name(), inputs, table, inlay).onceInHeap(512);
    }

    private static Case inProcess(Inputs inputs, Table table) {
        Path target = target(inputs, table);
        Contender inlay = Contender.inlay(() -> {
            Path source = csv(inputs, table);
            return judged(inputs, table, () -> ParquetWriter.to(target).writeAll(Csv.source(source)));
        });
        return besidePeers("csvsource/" + table.name(), inputs, table, inlay);
    }

    private static Case besidePeers(String name, Inputs inputs, Table table, Contender inlay) {
        Path target = target(inputs, table);
        Callable<Checksum> prepare = () -> {
            csv(inputs, table);
            return inputs.checksum(table, FileLayout.ZSTD, Query.all(table.schema()));
        };
        Contender duckDb = Contender.peer("duckdb", () -> {
            // Loads the native library, which is not to be timed.
            DuckDb.connect().close();
            Path source = inPageCache(csv(inputs, table));
            return judged(inputs, table, () -> DuckDb.fromCsv(source, target));
        });
        List<Contender> contenders = new ArrayList<>(List.of(inlay, duckDb));
        contenders.addAll(Peers.polars(() -> polars(inputs, table)));
        return Case.of(name, 2, prepare, contenders);
    }

    private static Operation polars(Inputs inputs, Table table) throws Exception {
        Path source = inPageCache(csv(inputs, table));
        Path target = target(inputs, table);
        Polars polars = new Polars();
        // Waits until Node.js has loaded the native library.
        polars.evaluate("0");
        return new FileWrite(target, () -> polars.fromCsv(source, target), () -> readBack(inputs, table)) {
            @Override
            public void close() throws Exception {
                polars.close();
                super.close();
            }
        };
    }

    private static Path target(Inputs inputs, Table table) {
        return inputs.scratch(table + "-converted.parquet");
    }

    /** With no warm-up run, the first contender would otherwise fetch the file from the disk for the second. */
    private static Path inPageCache(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return file;
    }

    private static Operation judged(Inputs inputs, Table table, FileWrite.Action action) {
        return new FileWrite(target(inputs, table), action, () -> readBack(inputs, table));
    }

    private static Checksum readBack(Inputs inputs, Table table) throws SQLException {
        Path original = inputs.path(table, FileLayout.ZSTD);
        return DuckDb.checksumInTypesOf(original, target(inputs, table), Query.all(table.schema()));
    }
}
