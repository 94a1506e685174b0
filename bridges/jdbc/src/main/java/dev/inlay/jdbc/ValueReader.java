package dev.inlay.jdbc;

import dev.inlay.vector.VectorBuilder;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Copies a value of a result's current row into a builder. One that cannot be kept is an {@code SQLDataException}. */
interface ValueReader {
    void read(ResultSet row, int column, VectorBuilder out) throws SQLException;
}
