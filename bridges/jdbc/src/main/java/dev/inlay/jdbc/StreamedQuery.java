package dev.inlay.jdbc;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query that runs with a fetch size and in a transaction; without both, PostgreSQL's driver fetches all rows at once. */
record StreamedQuery(Connection connection, String sql, List<@Nullable Object> parameters) implements SqlResult {
    /** Few, since nothing is known yet about the size of a row. */
    static final int FIRST_FETCH_ROWS = 16;

    private static final int MAX_FETCH_ROWS = 4096;
    private static final long FETCH_BYTES = 2 << 20;

    @Override
    public List<SqlColumn> columns() throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement);
            ResultSetMetaData columns = statement.getMetaData();
            if (columns == null) {
                throw new SQLException("the driver knows of no columns in its result. If it has some, run it yourself"
                        + " and use Jdbc.source(resultSet)");
            }
            return SqlColumn.of(columns, SqlDialect.of(connection));
        }
    }

    @Override
    public void read(Reading reading) throws SQLException, IOException {
        try (SqlTransaction transaction = SqlTransaction.join(connection)) {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                bind(statement);
                statement.setFetchSize(FIRST_FETCH_ROWS);
                try (ResultSet result = statement.executeQuery()) {
                    reading.run(result, SqlColumn.of(result.getMetaData(), SqlDialect.of(connection)));
                }
            }
            transaction.commit();
        }
    }

    @Override
    public void sawRowsOf(ResultSet result, long bytes) throws SQLException {
        result.setFetchSize((int) Math.min(MAX_FETCH_ROWS, 1 + FETCH_BYTES / (1 + bytes)));
    }

    private void bind(PreparedStatement statement) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(i + 1, parameters.get(i));
        }
    }
}
