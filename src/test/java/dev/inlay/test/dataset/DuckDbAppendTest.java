package dev.inlay.test.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.SchemaException;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.record.Decimal;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** DuckDB takes a folder's types from its first file, and must still get every appended value back. */
class DuckDbAppendTest {
    record Whole(long id, long price, String n) {}

    record Cents(
            long id, @Decimal(precision = 18, scale = 2) BigDecimal price, Long n) {}

    record Visit(long id, long qty, LocalDateTime day, List<Long> sizes) {}

    @TempDir
    Path folder;

    /** The first column of each row, as text. */
    private static List<String> duckDb(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
            if (statement.execute(sql)) {
                try (ResultSet result = statement.getResultSet()) {
                    while (result.next()) {
                        rows.add(result.getString(1));
                    }
                }
            }
        }
        return rows;
    }

    private List<String> select(String columns) throws SQLException {
        return duckDb(
                "SELECT concat_ws(' ', " + columns + ") FROM read_parquet('" + folder + "/**/*.parquet') ORDER BY id");
    }

    @Test
    void centsAndFirstValuesSurviveBesideOlderFiles() throws Exception {
        DatasetWriter append = DatasetWriter.to(folder).mode(SaveMode.APPEND);
        append.writeAll(Whole.class, List.of(new Whole(1, 5, null)));
        append.writeAll(Cents.class, List.of(new Cents(2, new BigDecimal("6.00"), 1_000_000L)));
        assertThat(select("price, n > 900000, typeof(n)")).containsExactly("5 BIGINT", "6 true BIGINT");

        List<Cents> cents = List.of(new Cents(3, new BigDecimal("5.50"), 7L));
        assertThatThrownBy(() -> append.writeAll(Cents.class, cents)).isInstanceOf(SchemaException.class);
        append.widen().writeAll(Cents.class, cents);
        assertThat(select("price, n")).containsExactly("5.00", "6.00 1000000", "5.50 7");
    }

    @Test
    void rowsTakeTheTypesAndSpellingsOfDuckDbsFolder() throws Exception {
        duckDb("COPY (SELECT 1 AS id, 2::SMALLINT AS Qty, DATE '2024-03-25' AS day, [1, 2] AS sizes) TO '" + folder
                + "/a.parquet'");
        DatasetWriter.to(folder)
                .mode(SaveMode.APPEND)
                .writeAll(
                        Visit.class,
                        List.of(new Visit(2, 3, LocalDate.of(2024, 3, 26).atStartOfDay(), List.of(4L))));

        assertThat(select("Qty, day, sizes::VARCHAR")).containsExactly("2 2024-03-25 [1, 2]", "3 2024-03-26 [4]");
        assertThat(duckDb("SELECT DISTINCT concat_ws(' ', name, type, converted_type) FROM parquet_schema('" + folder
                        + "/*.parquet') WHERE lower(name) IN ('qty', 'day') ORDER BY 1"))
                .containsExactly("Qty INT32 INT_16", "day INT32 DATE");
    }

    @Test
    void monthsWithLeadingZerosCountAsDuckDbCountsTheirNumbers() throws Exception {
        duckDb("COPY (SELECT i AS id, lpad((i % 12 + 1)::VARCHAR, 2, '0') AS month FROM range(100) t(i)) TO '" + folder
                + "' (FORMAT parquet, PARTITION_BY month)");
        try (Dataset dataset = Dataset.open(folder)) {
            for (String test : List.of("= 1", ">= 2", ">= '2'", "NOT IN (1, 10)", "BETWEEN 9 AND 11", "< 2.5")) {
                assertThat(duckDb("SELECT count(*) FROM read_parquet('" + folder + "/*/*') WHERE month::INT " + test))
                        .as(test)
                        .containsExactly(Long.toString(
                                dataset.scan().where("month " + test).count()));
            }
        }
    }
}
