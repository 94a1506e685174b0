package dev.inlay.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.schema.Field;
import dev.inlay.schema.Type;
import dev.inlay.writer.ParquetWriter;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A database that has unsigned integers and reads Parquet itself. */
class DuckDbJdbcTest {
    @Test
    void unsignedIntegersAndOtherTypesAreTheSameInTheFileAndGoBackIn(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("t.parquet");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE TABLE t AS SELECT 255::UTINYINT a, 65535::USMALLINT b, 4294967295::UINTEGER c,
                        18446744073709551615::UBIGINT d, (-128)::TINYINT e, 1.25::DECIMAL(30,2) f, uuid() g,
                        TIMESTAMP '2020-01-02 03:04:05.678901' h, DATE '2020-01-02' i, ['x', NULL] j,
                        0.1::FLOAT k, [1.5] l, 7::HUGEINT m, INTERVAL '14 months 3 days' n""");
            JdbcSource source = Jdbc.source(connection, "SELECT * FROM t");
            ParquetWriter.to(file).writeAll(source);

            assertThat(source.schema().fields())
                    .extracting(Field::type)
                    .startsWith(
                            Type.integer(8, false),
                            Type.integer(16, false),
                            Type.integer(32, false),
                            Type.integer(64, false),
                            Type.integer(8, true));
            List<Object> row = Rows.all(source).get(0);
            assertThat(row).startsWith(255, 65_535, 4_294_967_295L, new BigInteger("18446744073709551615"), -128);
            try (ResultSet same = statement.executeQuery(
                    "SELECT * EXCLUDE n FROM t INTERSECT SELECT * EXCLUDE n FROM read_parquet('" + file + "')")) {
                assertThat(same.next()).isTrue();
            }
            Jdbc.write(Rows.of(source.schema(), List.of(row)), connection, "t");
            assertThat(Rows.all(source)).containsExactly(row, row);
        }
    }
}
