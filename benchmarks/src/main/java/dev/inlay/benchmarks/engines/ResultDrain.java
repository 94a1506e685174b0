package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gets every value of a query with the getter for its type, and keeps none. */
public final class ResultDrain {
    /** As many as Inlay fetches of such rows. */
    private static final int FETCH_ROWS = 4096;

    private ResultDrain() {}

    /** The count of rows, with a sum whose only purpose is that the JIT cannot leave a value out. */
    public static Checksum drain(Connection connection, String query, Schema schema) throws SQLException {
        @Nullable Kind[] kinds = new Kind[schema.fields().size()];
        for (int i = 0; i < kinds.length; i++) {
            Field field = schema.field(i);
            kinds[i] = field.type() instanceof PrimitiveType type ? type.kind() : null;
        }
        long rows = 0;
        long sum = 0;
        connection.setAutoCommit(false);
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            statement.setFetchSize(FETCH_ROWS);
            try (ResultSet result = statement.executeQuery()) {
                for (; result.next(); rows++) {
                    for (int i = 0; i < kinds.length; i++) {
                        sum += kinds[i] == null ? elements(result.getArray(i + 1)) : value(result, i + 1, kinds[i]);
                    }
                }
            }
        }
        connection.setAutoCommit(true);
        return new Checksum(rows, sum, 0);
    }

    private static long value(ResultSet result, int column, Kind kind) throws SQLException {
        return switch (kind) {
            case INT, LONG -> result.getLong(column);
            case DECIMAL -> result.getBigDecimal(column).signum();
            case DATE -> result.getObject(column, LocalDate.class).getDayOfMonth();
            case STRING -> result.getString(column).length();
            default -> Objects.hashCode(result.getObject(column));
        };
    }

    private static long elements(@Nullable Array array) throws SQLException {
        long sum = 0;
        if (array != null) {
            for (Object element : (Object[]) array.getArray()) {
                sum += element instanceof String text ? text.length() : Objects.hashCode(element);
            }
        }
        return sum;
    }
}
