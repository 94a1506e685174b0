package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Measure;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.Database;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.engines.PeakMemory;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.ResultDrain;
import dev.inlay.benchmarks.tables.Shapes;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.jdbc.Jdbc;
import dev.inlay.jdbc.JdbcWriter;
import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.writer.ParquetWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Writes the result of a query to a file, beside only getting its values. */
record JdbcJob(Inputs inputs, String name, Callable<Database> open, Table table) {
    private static final String QUERY = "SELECT * FROM \"source\"";

    static List<Case> cases(Inputs inputs) {
        List<Case> cases = new ArrayList<>();
        boolean postgres = Database.hasPostgres();
        for (Table table : List.of(Table.LINEITEM.withRows(200_000), Shapes.LISTS.withRows(500_000))) {
            if (postgres) {
                cases.add(new JdbcJob(inputs, "postgres", Database::postgres, table).export());
            }
            cases.add(new JdbcJob(inputs, "h2", Database::h2, table).export());
        }
        if (postgres) {
            cases.addAll(List.of(memory(inputs, 1), memory(inputs, 10)));
        }
        return cases;
    }

    private Case export() {
        return Case.of(
                        "jdbc/" + name + "/" + table.name(),
                        2,
                        () -> inputs.checksum(table, FileLayout.ZSTD, Query.all(table.schema())),
                        List.of(
                                Contender.inlay(() -> writing(inputs, filled(), QUERY, table.schema())),
                                new Contender("drain", Role.FLOOR, this::draining)))
                .groupedIn("jdbc/" + name);
    }

    private Database filled() throws Exception {
        Database database = open.call();
        try (ParquetReader rows = ParquetReader.open(inputs.make(table, FileLayout.ZSTD))) {
            JdbcWriter.to(database.connection(), "source").createTable().writeAll(rows.scan());
        }
        return database;
    }

    private Operation draining() throws Exception {
        Database database = filled();
        return new Operation() {
            @Override
            public Checksum run() throws Exception {
                Checksum seen = ResultDrain.drain(database.connection(), QUERY, table.schema());
                new Checksum(table.rows(), seen.integers(), 0).require(seen);
                return seen;
            }

            @Override
            public void close() throws Exception {
                database.close();
            }
        };
    }

    private static Operation writing(Inputs inputs, Database database, String query, Schema schema) {
        Path target = inputs.scratch("query.parquet");
        return new FileWrite(
                target, schema, () -> ParquetWriter.to(target).writeAll(Jdbc.source(database.connection(), query))) {
            @Override
            public void close() throws Exception {
                super.close();
                database.close();
            }
        };
    }

    /** The server makes the rows up, so that no time goes into filling a table. */
    private static Case memory(Inputs inputs, int times) {
        long rows = times * 2_000_000L;
        String query =
                "SELECT n, ARRAY[n, -n] AS pair, lpad(n::text, 12) AS text FROM (SELECT generate_series(1::int8, "
                        + rows + ") n) s";
        Schema schema = Schema.of(
                Field.optional("n", Type.int64()),
                Field.optional("pair", Type.list(Type.int64())),
                Field.optional("text", Type.string()));
        return Case.of(
                        "memory/exporting/" + times + "x",
                        2,
                        () -> new Checksum(rows, rows * (rows + 1) / 2 + 12 * rows, 0),
                        List.of(Contender.inlay(
                                () -> new PeakMemory(writing(inputs, Database.postgres(), query, schema)))))
                .measuring(Measure.MEMORY)
                .inHeap(512);
    }
}
