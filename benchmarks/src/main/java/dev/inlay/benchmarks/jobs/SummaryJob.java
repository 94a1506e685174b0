package dev.inlay.benchmarks.jobs;

import static java.util.stream.Collectors.joining;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.DuckDb;
import dev.inlay.benchmarks.engines.DuckDbRows;
import dev.inlay.benchmarks.engines.InlayReader;
import dev.inlay.benchmarks.engines.Polars;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.reader.Aggregate;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Opens a file, and sums a column by one that has a dictionary, or reads the ten last rows by a clustered one. */
final class SummaryJob {
    private static final int TOP = 10;

    /** The {@code order} begins with a column by which the table is clustered, and leaves no ties among the top rows. */
    private record Columns(Table table, String key, String summed, List<String> order) {}

    private static final List<Columns> TABLES = List.of(
            new Columns(Table.LINEITEM, "l_shipmode", "l_extendedprice", List.of("l_orderkey", "l_linenumber")),
            new Columns(Table.TRIPS, "pickup_zone", "total_amount", List.of("pickup_at", "dropoff_at")),
            new Columns(Table.EVENTS, "category", "score", List.of("id")),
            new Columns(Table.FLIGHTS, "origin", "delay", List.of("date", "delay", "distance")));

    /** One question in three languages: a step of a scan, SQL on the table {@code t}, and methods of a lazy frame. */
    private record Question(String name, Schema result, UnaryOperator<Scan> step, String sql, String polars) {}

    private SummaryJob() {}

    static List<Case> cases(Inputs inputs) {
        List<Case> cases = new ArrayList<>();
        for (Columns columns : TABLES) {
            if (Table.MAIN.contains(columns.table)) {
                for (FileLayout layout : List.of(FileLayout.ZSTD, FileLayout.DUCKDB, FileLayout.FAST)) {
                    cases.add(of(inputs, columns.table, layout, sum(columns)));
                    cases.add(of(inputs, columns.table, layout, top(columns)));
                }
            }
        }
        return cases;
    }

    private static Question sum(Columns columns) {
        String key = columns.key;
        String summed = columns.summed;
        Schema schema = columns.table.schema();
        return new Question(
                "grouped",
                Schema.of(schema.field(key), schema.field(summed)),
                scan -> scan.groupBy(key).aggregate(Aggregate.sum(summed).as(summed)),
                "SELECT " + key + ", sum(" + summed + ") AS " + summed + " FROM t GROUP BY " + key,
                ".groupBy(" + Polars.quote(key) + ").agg(pl.col(" + Polars.quote(summed) + ").sum())");
    }

    private static Question top(Columns columns) {
        String order = columns.order.stream().map(key -> key + " desc").collect(joining(", "));
        String keys = columns.order.stream().map(Polars::quote).collect(joining(", "));
        return new Question(
                "top",
                columns.table.schema(),
                scan -> scan.top(TOP, order),
                "FROM t ORDER BY " + order + " LIMIT " + TOP,
                ".sort({by: [" + keys + "], descending: true}).limit(" + TOP + ")");
    }

    private static Case of(Inputs inputs, Table table, FileLayout layout, Question question) {
        Path file = inputs.path(table, layout);
        Query all = Query.all(question.result);
        String sql = question.sql.replace("FROM t ", "FROM read_parquet(" + DuckDb.quote(file) + ") ");
        List<Contender> contenders = new ArrayList<>();
        contenders.add(Contender.inlay(() -> () -> {
            try (ParquetReader reader = ParquetReader.open(file)) {
                Scan result = question.step.apply(reader.scan());
                return InlayReader.read(result, Query.all(result.schema()));
            }
        }));
        contenders.add(Contender.peer(Contender.DUCKDB, () -> new DuckDbRows(sql)));
        if (Peers.isReadByPolars(table, layout)) {
            contenders.addAll(Peers.polars(() -> Polars.read(Polars.scan(file) + question.polars, all)));
        }
        String group = "summary/" + question.name;
        return Case.of(
                        group + "/" + table.name() + "/" + layout,
                        2,
                        () -> expected(inputs, table, layout, sql),
                        contenders)
                .groupedIn(group + "/" + layout, group);
    }

    private static Checksum expected(Inputs inputs, Table table, FileLayout layout, String sql) throws Exception {
        inputs.make(table, layout);
        Operation duckDb = new DuckDbRows(sql);
        try {
            return duckDb.run();
        } finally {
            duckDb.close();
        }
    }
}
