package dev.inlay.jdbc;

import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Where a {@link JdbcSource} gets its rows. */
interface SqlResult {
    /** The columns, without reading a row or holding on to anything. */
    List<SqlColumn> columns() throws SQLException;

    /** Lends out the result, with its cursor before the rows to read. */
    void read(Reading reading) throws SQLException, IOException;

    /** Says how large the latest rows of a result that is lent out were on average. */
    default void sawRowsOf(ResultSet result, long bytes) throws SQLException {}

    /** Work on a result that is lent out. */
    interface Reading {
        void run(ResultSet result, List<SqlColumn> columns) throws SQLException, IOException;
    }
}
