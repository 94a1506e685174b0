package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.DuckDb;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.engines.InlayCommand;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Shapes;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.schema.Schema;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The {@code inlay} command as a whole process: Parquet to JSON Lines, and the time it takes to start. */
final class CommandJob {
    private CommandJob() {}

    /** A program that does nothing. */
    static final class BareJvm {
        private BareJvm() {}

        public static void main(String[] args) {}
    }

    static List<Case> cases(Inputs inputs) {
        return List.of(
                toJsonLines("lineitem", inputs, Table.LINEITEM, FileLayout.ZSTD),
                toJsonLines("trips", inputs, Table.TRIPS, FileLayout.ZSTD),
                toJsonLines("events", inputs, Table.EVENTS, FileLayout.ZSTD),
                toJsonLines("documents", inputs, Shapes.DOCUMENTS, FileLayout.ZSTD),
                toJsonLines("lists", inputs, Shapes.LISTS, FileLayout.ZSTD),
                toJsonLines("structs", inputs, Shapes.STRUCTS, FileLayout.ZSTD),
                toJsonLines("embeddings", inputs, Shapes.EMBEDDINGS, FileLayout.ZSTD),
                toJsonLines("1gb", inputs, Table.LINEITEM.withRows(16_000_000), FileLayout.NONE),
                startUp(inputs));
    }

    /** Each runs once, since a new process never warms up. */
    private static Case toJsonLines(String name, Inputs inputs, Table table, FileLayout layout) {
        Path source = inputs.path(table, layout);
        Path target = inputs.scratch(table + ".jsonl");
        Query query = Query.all(table.schema());
        Contender inlay = Contender.inlay(() -> {
            InlayCommand.prepare();
            Redirect output = Redirect.to(target.toFile());
            return judged(source, target, table, () -> InlayCommand.run(output, "cat", "--format", "jsonl", source));
        });
        Contender duckDb = Contender.peer("duckdb", () -> {
            // Loads the native library, which is not to be timed.
            DuckDb.connect().close();
            return judged(source, target, table, () -> copyToJson(source, target));
        });
        return Case.of("jsonl/" + name, 2, () -> inputs.checksum(table, layout, query), List.of(inlay, duckDb))
                .onceInHeap(512);
    }

    private static void copyToJson(Path source, Path target) throws SQLException {
        try (Connection connection = DuckDb.connect()) {
            DuckDb.execute(
                    connection,
                    "COPY (FROM read_parquet(" + DuckDb.quote(source) + ")) TO " + DuckDb.quote(target)
                            + " (FORMAT json)");
        }
    }

    private static Operation judged(Path source, Path target, Table table, FileWrite.Action action) {
        return new FileWrite(target, action, () -> DuckDb.checksumOfJson(target, source, Query.all(table.schema())));
    }

    private static Case startUp(Inputs inputs) {
        Table table = Table.LINEITEM.withRows(1000);
        Path output = inputs.scratch("schema.txt");
        Contender inlay = Contender.inlay(() -> {
            InlayCommand.prepare();
            Path file = inputs.path(table, FileLayout.ZSTD);
            return new FileWrite(
                    output,
                    () -> InlayCommand.run(Redirect.to(output.toFile()), "schema", file),
                    () -> fieldCount(Schema.parse(Files.readString(output))));
        });
        return Case.of(
                "startup/schema",
                2,
                () -> {
                    inputs.make(table, FileLayout.ZSTD);
                    return fieldCount(table.schema());
                },
                List.of(inlay, new Contender("floor", Role.FLOOR, CommandJob::bareJvm)));
    }

    private static Checksum fieldCount(Schema schema) {
        return new Checksum(0, schema.fields().size(), 0);
    }

    private static Operation bareJvm() throws Exception {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Path classes = Path.of(BareJvm.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        return () -> {
            InlayCommand.await(new ProcessBuilder(java.toString(), "-cp", classes.toString(), BareJvm.class.getName()));
            return Checksum.NONE;
        };
    }
}
