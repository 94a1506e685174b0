package dev.inlay.jdbc;

import static java.util.Objects.requireNonNull;

import dev.inlay.vector.BatchSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the results of queries, and inserts rows into tables. A value is kept exactly or refused with an {@link
 * dev.inlay.InvalidValueException}. A failure of the database is an {@link IOException} whose cause is the driver's.
 */
public final class Jdbc {
    private Jdbc() {}

    /**
     * The rows after the cursor of a result, which can be read once and stays open. Whether the driver holds all of them
     * in memory depends on how the query was run; {@link #source(Connection, String, Object...)} sees to that.
     */
    public static JdbcSource source(ResultSet result) {
        return new JdbcSource(new OpenResult(requireNonNull(result, "result")), List.of());
    }

    /**
     * The rows of a query, fetched a few megabytes at a time. The query runs each time they are read: in the caller's
     * transaction or, under auto-commit, in one of its own. The connection is then as it was before.
     *
     * @param parameters the values of the query's {@code ?} marks, as the driver's {@code setObject} takes them
     */
    public static JdbcSource source(Connection connection, String query, @Nullable Object... parameters) {
        return new JdbcSource(
                new StreamedQuery(
                        requireNonNull(connection, "connection"),
                        requireNonNull(query, "query"),
                        Arrays.asList(parameters.clone())),
                List.of());
    }

    /** Inserts all rows into a table, or on any failure none, and returns their number. See {@link JdbcWriter}. */
    public static long write(BatchSource source, Connection connection, String table) throws IOException {
        return JdbcWriter.to(connection, table).writeAll(source);
    }
}
