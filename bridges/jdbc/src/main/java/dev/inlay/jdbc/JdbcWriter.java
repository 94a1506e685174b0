package dev.inlay.jdbc;

import static java.util.Objects.requireNonNull;

import dev.inlay.schema.Schema;
import dev.inlay.vector.BatchSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/**
 * Inserts rows into a table, all of them or none. Under auto-commit they are one transaction. Otherwise they join the
 * caller's, who commits it; a failure takes that back to where it was, if the database has savepoints.
 *
 * <p>Fields go to the columns of their names, in any letter case, and the table's other columns get their defaults.
 */
public final class JdbcWriter {
    private final Connection connection;
    private final List<String> path;
    private final boolean creates;

    private JdbcWriter(Connection connection, List<String> path, boolean creates) {
        this.connection = requireNonNull(connection, "connection");
        this.path = path;
        this.creates = creates;
    }

    /** A table in the connection's current schema. Its name is quoted, so it has the case in which the database keeps it. */
    public static JdbcWriter to(Connection connection, String table) {
        return new JdbcWriter(connection, List.of(table), false);
    }

    /** As {@link #to(Connection, String)}, in another schema of the database. */
    public static JdbcWriter to(Connection connection, String schema, String table) {
        return new JdbcWriter(connection, List.of(schema, table), false);
    }

    /** Creates the table for the rows' fields. It must not exist, and is gone again if the write fails. */
    public JdbcWriter createTable() {
        return new JdbcWriter(connection, path, true);
    }

    /**
     * Inserts all rows, and returns their number.
     *
     * @throws dev.inlay.InvalidValueException if a column would not keep a value exactly
     * @throws dev.inlay.SchemaException if a field has no column, or none can be created for it
     * @throws IllegalStateException if creating the table would commit the caller's transaction
     */
    public long writeAll(BatchSource source) throws IOException {
        Schema schema = source.schema();
        try {
            SqlTable table = new SqlTable(connection, path);
            if (!creates || !connection.getMetaData().dataDefinitionCausesTransactionCommit()) {
                return insert(source, schema, table, creates);
            } else if (!connection.getAutoCommit()) {
                throw new IllegalStateException("In this database, creating a table would commit the open transaction."
                        + " Turn auto-commit on, or create the table first");
            }
            table.create(schema);
            try {
                return insert(source, schema, table, false);
            } catch (IOException | SQLException | RuntimeException | Error e) {
                try {
                    table.drop();
                } catch (SQLException also) {
                    e.addSuppressed(also);
                }
                throw e;
            }
        } catch (SQLException e) {
            throw new IOException("Cannot write to the table " + String.join(".", path) + ": " + e.getMessage(), e);
        }
    }

    private long insert(BatchSource source, Schema schema, SqlTable table, boolean create)
            throws SQLException, IOException {
        try (SqlTransaction transaction = SqlTransaction.allOrNothing(connection)) {
            if (create) {
                table.create(schema);
            }
            List<SqlColumn> columns = table.columnsFor(schema);
            long rows;
            try (PreparedStatement statement = table.prepareInsert(columns)) {
                BatchedInsert insert = new BatchedInsert(statement, columns);
                source.forEachBatch(insert);
                rows = insert.flush();
            }
            transaction.commit();
            return rows;
        }
    }
}
