package dev.inlay.benchmarks.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;

/** A query of DuckDB whose result is a few flat rows. They cross JDBC as they are, so that its plan is the query's own. */
public final class DuckDbRows implements Operation {
    private final Connection connection = DuckDb.connect();
    private final String sql;

    public DuckDbRows(String sql) throws SQLException {
        this.sql = sql;
    }

    @Override
    public Checksum run() throws SQLException {
        long rows = 0;
        long integers = 0;
        double reals = 0;
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            for (int columns = result.getMetaData().getColumnCount(); result.next(); rows++) {
                for (int i = 1; i <= columns; i++) {
                    Object value = result.getObject(i);
                    if (value instanceof Double real) {
                        reals += real;
                    } else if (value != null) {
                        integers +=
                                integer(value instanceof Timestamp ? result.getObject(i, LocalDateTime.class) : value);
                    }
                }
            }
        }
        return new Checksum(rows, integers, reals);
    }

    private static long integer(Object value) {
        if (value instanceof String text) {
            return text.getBytes(UTF_8).length;
        } else if (value instanceof LocalDate date) {
            return date.toEpochDay();
        } else if (value instanceof LocalDateTime time) {
            return ChronoUnit.MICROS.between(LocalDate.EPOCH.atStartOfDay(), time);
        }
        return value instanceof BigDecimal decimal ? decimal.unscaledValue().longValue() : ((Number) value).longValue();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
