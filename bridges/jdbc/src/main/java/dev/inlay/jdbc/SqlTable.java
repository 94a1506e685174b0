package dev.inlay.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The statements on one table, in which every name is quoted. */
final class SqlTable {
    private final Connection connection;
    private final SqlDialect dialect;
    private final String quote;
    private final int maxNameLength;
    private final String name;

    SqlTable(Connection connection, List<String> path) throws SQLException {
        this.connection = connection;
        dialect = SqlDialect.of(connection);
        DatabaseMetaData database = connection.getMetaData();
        quote = database.getIdentifierQuoteString();
        if (quote.isBlank()) {
            throw new SQLException("the driver cannot quote names");
        }
        maxNameLength = dialect == SqlDialect.POSTGRESQL ? database.getMaxColumnNameLength() : Integer.MAX_VALUE;
        name = path.stream().map(this::quoted).collect(joining("."));
    }

    private String quoted(String identifier) {
        if (identifier.getBytes(UTF_8).length > maxNameLength) {
            throw new SchemaException("The database would cut the name '" + identifier + "' to " + maxNameLength
                    + " bytes; choose a shorter one");
        }
        return quote + identifier.replace(quote, quote + quote) + quote;
    }

    void create(Schema schema) throws SQLException {
        execute(schema.fields().stream()
                .map(field -> quoted(field.name()) + " " + dialect.declaration(field))
                .collect(joining(", ", "CREATE TABLE " + name + " (", ")")));
    }

    void drop() throws SQLException {
        execute("DROP TABLE " + name);
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The table's column for each field: that of the same name, or else the only one that differs just in case. */
    List<SqlColumn> columnsFor(Schema schema) throws SQLException {
        List<SqlColumn> all;
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + name + " WHERE 1 = 0")) {
            all = SqlColumn.of(none.getMetaData(), dialect);
        }
        Schema named = Schema.of(all.stream()
                .map(column -> Field.optional(column.label(), Type.string()))
                .toList());
        List<SqlColumn> matched = new ArrayList<>();
        for (Field field : schema.fields()) {
            try {
                matched.add(withIntervalFields(all.get(named.indexOf(field.name()))));
            } catch (SchemaException e) {
                throw e.at("Table " + name);
            }
        }
        return matched;
    }

    /** PostgreSQL's driver does not tell at which field an interval is cut off, but its catalogue does. */
    private SqlColumn withIntervalFields(SqlColumn column) throws SQLException {
        if (dialect != SqlDialect.POSTGRESQL || !column.type().name().matches("_?interval")) {
            return column;
        }
        try (PreparedStatement statement = connection.prepareStatement("SELECT format_type(atttypid, atttypmod)"
                + " FROM pg_catalog.pg_attribute WHERE attrelid = ?::regclass AND attname = ?")) {
            statement.setString(1, name);
            statement.setString(2, column.label());
            try (ResultSet declared = statement.executeQuery()) {
                String type = declared.next() ? declared.getString(1) : "";
                return type.matches("interval .*")
                        ? new SqlColumn(column.label(), column.type().withName(type))
                        : column;
            }
        }
    }

    PreparedStatement prepareInsert(List<SqlColumn> columns) throws SQLException {
        return connection.prepareStatement("INSERT INTO " + name
                + columns.stream().map(column -> quoted(column.label())).collect(joining(", ", " (", ")"))
                + " VALUES (" + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")");
    }
}
