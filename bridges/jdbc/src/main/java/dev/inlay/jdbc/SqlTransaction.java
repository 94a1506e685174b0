package dev.inlay.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** Work in the caller's transaction or, under auto-commit, in one of its own, which closing without a commit undoes. */
final class SqlTransaction implements AutoCloseable {
    private final Connection connection;
    private final boolean own;
    private @Nullable Savepoint start;
    private boolean committed;

    private SqlTransaction(Connection connection, boolean own) {
        this.connection = connection;
        this.own = own;
    }

    /** Leaves a transaction of the caller's entirely to the caller. */
    static SqlTransaction join(Connection connection) throws SQLException {
        boolean own = connection.getAutoCommit();
        if (own) {
            connection.setAutoCommit(false);
        }
        return new SqlTransaction(connection, own);
    }

    /** As {@link #join}, but a failure also takes the caller's transaction back to where it is now. */
    static SqlTransaction allOrNothing(Connection connection) throws SQLException {
        SqlTransaction transaction = join(connection);
        if (!transaction.own && connection.getMetaData().supportsSavepoints()) {
            transaction.start = connection.setSavepoint();
        }
        return transaction;
    }

    void commit() throws SQLException {
        if (own) {
            connection.commit();
        } else if (start != null) {
            try {
                connection.releaseSavepoint(start);
            } catch (SQLFeatureNotSupportedException e) {
                // JDBC lets a driver keep its savepoints until the transaction ends.
            }
        }
        committed = true;
    }

    @Override
    public void close() throws SQLException {
        if (own) {
            if (!committed) {
                connection.rollback();
            }
            // This commits whatever is pending, so it must not follow a rollback that failed.
            connection.setAutoCommit(true);
        } else if (start != null && !committed) {
            connection.rollback(start);
        }
    }
}
