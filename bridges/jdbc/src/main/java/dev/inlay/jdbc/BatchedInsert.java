package dev.inlay.jdbc;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.Field;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.Values;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.List;

/** Gives rows to an {@code INSERT}, and runs it whenever enough of them wait. */
final class BatchedInsert implements BatchSink {
    private static final int MAX_WAITING_ROWS = 1024;
    private static final long MAX_WAITING_BYTES = 4 << 20;

    private final PreparedStatement statement;
    private final List<TableColumn> columns;
    private long inserted;
    private int waiting;
    private long waitingBytes;

    BatchedInsert(PreparedStatement statement, List<SqlColumn> columns) {
        this.statement = statement;
        this.columns =
                columns.stream().map(column -> new TableColumn(column.type())).toList();
    }

    @Override
    public void accept(Batch batch) throws IOException {
        long rowBytes = batch.byteCount() / Math.max(1, batch.rowCount());
        for (int row = 0; row < batch.rowCount(); row++) {
            try {
                for (int column = 0; column < columns.size(); column++) {
                    set(batch, row, column);
                }
                statement.addBatch();
            } catch (SQLException e) {
                throw new IOException("Row " + (inserted + waiting + 1) + ": " + e.getMessage(), e);
            }
            waiting++;
            waitingBytes += rowBytes;
            if (waiting == MAX_WAITING_ROWS || waitingBytes >= MAX_WAITING_BYTES) {
                flush();
            }
        }
    }

    private void set(Batch batch, int row, int column) throws SQLException {
        Field field = batch.schema().field(column);
        try {
            columns.get(column).set(statement, column + 1, Values.get(field.type(), batch.column(column), row));
        } catch (SQLDataException | InvalidValueException | DateTimeException | ArithmeticException e) {
            throw new InvalidValueException(
                    "Row " + (inserted + waiting + 1) + ": Column '" + field.name() + "': " + e.getMessage()
                            + ". Give the table's column a type that holds it, or leave out the row or the column",
                    e);
        }
    }

    /** Inserts the rows that wait, and returns the number of all so far. */
    long flush() throws IOException {
        try {
            if (waiting > 0) {
                statement.executeBatch();
            }
        } catch (SQLException e) {
            throw new IOException(
                    "The database refused one of rows " + (inserted + 1) + " to " + (inserted + waiting) + ": "
                            + e.getMessage(),
                    e);
        }
        inserted += waiting;
        waiting = 0;
        waitingBytes = 0;
        return inserted;
    }
}
