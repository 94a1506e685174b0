package dev.inlay.jdbc;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A result that the caller has opened, and will close. */
final class OpenResult implements SqlResult {
    private final ResultSet result;
    private boolean used;

    OpenResult(ResultSet result) {
        this.result = result;
    }

    @Override
    public List<SqlColumn> columns() throws SQLException {
        // A result that no query made, such as a list of tables, may have no statement.
        Statement statement = result.getStatement();
        SqlDialect dialect = statement == null ? SqlDialect.STANDARD : SqlDialect.of(statement.getConnection());
        return SqlColumn.of(result.getMetaData(), dialect);
    }

    @Override
    public void read(Reading reading) throws SQLException, IOException {
        if (used || isAfterLast()) {
            throw new IllegalStateException("The rows of this ResultSet have been read. Run the query again, or use"
                    + " Jdbc.source(connection, query), which can be read any number of times");
        }
        used = true;
        reading.run(result, columns());
    }

    /** A result that something else has read to its end would pass for one without rows. */
    private boolean isAfterLast() {
        try {
            return result.isAfterLast();
        } catch (SQLException e) {
            // A driver need not know this of a result that only moves forward.
            return false;
        }
    }
}
