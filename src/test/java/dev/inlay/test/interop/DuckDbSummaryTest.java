package dev.inlay.test.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.reader.Aggregate;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Aggregates and top give DuckDB's answers on a file that it wrote, with its statistics. */
class DuckDbSummaryTest {
    /** The floats are multiples of a quarter, so that DuckDB's own sums of them are exact. */
    private static final String TABLE = """
            SELECT i AS id,
                ((hash(i) % 200)::INTEGER - 100)::TINYINT AS tiny,
                nullif(hash(i, 1) % 7, 0)::UINTEGER + 4000000000::UINTEGER AS large,
                (((hash(i, 2) % 2000)::INTEGER - 1000) / 100)::DECIMAL(9, 2) AS price,
                ((nullif(hash(i, 3) % 50, 1)::HUGEINT - 25) * 1000000000000000000000)::DECIMAL(30, 3) AS wide,
                CASE WHEN i = 7777 THEN 'NaN'::DOUBLE ELSE ((hash(i, 4) % 100)::INTEGER - 50) / 4 END AS real,
                DATE '2024-01-01' + (i // 1500)::INTEGER AS day,
                CASE WHEN i % 9 > 0 THEN repeat('é', 200) || hash(i, 5) % 6 END AS text,
                i % 3 = 0 AS flag,
                CASE WHEN i % 5 > 0 THEN {'x': nullif(i % 4, 1)} END AS s
            FROM range(10000) AS t(i)""";

    private static final List<String> NUMBERS = List.of("id", "tiny", "large", "price", "wide", "real", "s.x");
    private static final List<String> ALL =
            List.of("tiny", "large", "price", "wide", "real", "day", "text", "flag", "s.x");
    private static final List<String> FILTERS =
            List.of("id >= 0", "id >= 0", "id > 3000", "tiny < 0 OR flag = true", "price = 99");

    private final Random random = new Random(1414);

    @TempDir
    Path folder;

    @Test
    void onSeededQuestions() throws IOException, SQLException {
        Path file = folder.resolve("table.parquet");
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = database.createStatement()) {
            sql.execute("CREATE TABLE t AS " + TABLE);
            sql.execute("COPY t TO '" + file + "' (ROW_GROUP_SIZE 2048)");
            for (int i = 0; i < 30; i++) {
                try (ParquetReader reader =
                        ParquetReader.open(file, ReadOptions.defaults().withThreads(1 + i % 4))) {
                    String filter = some(FILTERS, 1).get(0);
                    checkAggregate(sql, reader.scan().where(filter), "FROM t WHERE " + filter);
                    checkTop(sql, reader.scan().where(filter), "FROM t WHERE " + filter);
                }
            }
        }
    }

    private void checkAggregate(Statement sql, Scan scan, String from) throws IOException, SQLException {
        List<String> keys = some(ALL, random.nextInt(3));
        List<String> columns = some(ALL, 3);
        String number = some(NUMBERS, 1).get(0);
        List<Aggregate> aggregates = new ArrayList<>(List.of(
                Aggregate.count(),
                Aggregate.count(columns.get(0)),
                Aggregate.min(columns.get(1)),
                Aggregate.max(columns.get(2))));
        if (random.nextBoolean()) {
            aggregates.addAll(List.of(Aggregate.sum(number), Aggregate.avg(number)));
        }
        List<String> selected = new ArrayList<>(keys);
        aggregates.forEach(aggregate -> selected.add(aggregate.toString()));
        String grouping = keys.isEmpty() ? "" : " GROUP BY ALL ORDER BY " + String.join(", ", keys);
        check(
                sql,
                scan.groupBy(keys.toArray(String[]::new)).aggregate(aggregates.toArray(Aggregate[]::new)),
                "SELECT " + String.join(", ", selected) + " " + from + grouping);
    }

    private void checkTop(Statement sql, Scan scan, String from) throws IOException, SQLException {
        String order = some(ALL, 1 + random.nextInt(2)).stream()
                .map(key ->
                        key + (random.nextBoolean() ? " DESC" : "") + (random.nextInt(4) == 0 ? " NULLS FIRST" : ""))
                .collect(Collectors.joining(", "));
        int count = 1 + random.nextInt(30);
        check(sql, scan.top(count, order), from + " ORDER BY " + order + ", id LIMIT " + count);
    }

    /** DuckDB reads our result, so that both come through the same driver. */
    private void check(Statement sql, Scan ours, String theirs) throws IOException, SQLException {
        Path result = folder.resolve(random.nextLong() + ".parquet");
        ParquetWriter.to(result).writeAll(ours);
        assertThat(rows(sql, "FROM '" + result + "'")).as(theirs).isEqualTo(rows(sql, theirs));
    }

    /** DuckDB rounds an average more than once, so doubles are compared as floats. */
    private static List<String> rows(Statement sql, String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (ResultSet rows = sql.executeQuery(query)) {
            int columns = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                for (int i = 1; i <= columns; i++) {
                    Object value = rows.getObject(i);
                    values.add(String.valueOf(value instanceof Double real ? (Object) real.floatValue() : value));
                }
            }
        }
        return values;
    }

    private List<String> some(List<String> choices, int count) {
        List<String> shuffled = new ArrayList<>(choices);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, count);
    }
}
