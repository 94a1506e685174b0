package dev.inlay.jdbc;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A column of a result or a table, as the driver describes it. Its label may be empty, or that of another too. */
record SqlColumn(String label, SqlType type) {
    static List<SqlColumn> of(ResultSetMetaData described, SqlDialect dialect) throws SQLException {
        List<SqlColumn> columns = new ArrayList<>();
        for (int i = 1; i <= described.getColumnCount(); i++) {
            columns.add(new SqlColumn(
                    requireNonNullElse(described.getColumnLabel(i), ""), SqlType.of(described, i, dialect)));
        }
        return columns;
    }
}
