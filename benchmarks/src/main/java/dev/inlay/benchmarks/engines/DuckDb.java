package dev.inlay.benchmarks.engines;

import static java.util.stream.Collectors.joining;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** DuckDB, which aggregates inside itself, so that one row crosses JDBC. */
public final class DuckDb {
    private static final String ZSTD_3 = " (FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 3)";

    private DuckDb() {}

    /** An in-memory database with a thread for each of the JVM's processors, which keeps nothing of a file. */
    public static Connection connect() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("threads", Integer.toString(Runtime.getRuntime().availableProcessors()));
        settings.setProperty("autoinstall_known_extensions", "false");
        Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings);
        execute(connection, "SET enable_external_file_cache = false");
        return connection;
    }

    public static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public static String quote(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }

    /** Answers a query on a file, or on a glob of files, in a database of its own. */
    public static Checksum checksum(Path file, Query query) throws SQLException {
        try (Connection connection = connect()) {
            return checksum(connection, sql(file, query));
        }
    }

    /** Answers a query on the rows of a file that pass a filter in SQL. */
    public static Checksum checksumWhere(Path file, Query query, String filter) throws SQLException {
        try (Connection connection = connect()) {
            return checksumWhere(connection, file, query, filter);
        }
    }

    static Checksum checksumWhere(Connection connection, Path file, Query query, String filter) throws SQLException {
        return checksum(connection, sql("(FROM read_parquet(" + quote(file) + ") WHERE " + filter + ")", query));
    }

    /** Answers a query on JSON Lines, read with the types of a Parquet file. */
    public static Checksum checksumOfJson(Path file, Path typedLike, Query query) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet types =
                        statement.executeQuery("SELECT string_agg(format('{}: ''{}''', column_name, column_type), ', ')"
                                + " FROM (DESCRIBE FROM read_parquet(" + quote(typedLike) + "))")) {
            types.next();
            return checksum(
                    connection, sql("read_ndjson(" + quote(file) + ", columns = {" + types.getString(1) + "})", query));
        }
    }

    /** Copies a file into DuckDB's own layout. */
    public static void rewrite(Path source, Path target) throws SQLException {
        try (Connection connection = connect()) {
            execute(connection, "COPY (FROM read_parquet(" + quote(source) + ")) TO " + quote(target) + ZSTD_3);
        }
    }

    public static void toCsv(Path source, Path target) throws SQLException {
        try (Connection connection = connect()) {
            execute(
                    connection,
                    "COPY (FROM read_parquet(" + quote(source) + ")) TO " + quote(target) + " (FORMAT csv)");
        }
    }

    /** Converts CSV to Parquet, with the types that DuckDB infers. */
    public static void fromCsv(Path source, Path target) throws SQLException {
        try (Connection connection = connect()) {
            execute(connection, "COPY (FROM read_csv(" + quote(source) + ")) TO " + quote(target) + ZSTD_3);
        }
    }

    /** Answers a query on a file whose types were inferred, after casting it to the types of {@code original}. */
    public static Checksum checksumInTypesOf(Path original, Path file, Query query) throws SQLException {
        try (Connection connection = connect()) {
            execute(connection, "CREATE TABLE typed AS FROM read_parquet(" + quote(original) + ") LIMIT 0");
            execute(connection, "INSERT INTO typed FROM read_parquet(" + quote(file) + ")");
            return checksum(connection, sql("typed", query));
        }
    }

    /** DuckDB's fastest way to answer a query. */
    public static Operation read(Path file, Query query) throws SQLException {
        return query.where().isEmpty() ? new Decoding(file, query) : new Summing(file, query);
    }

    /** Computes the checksum in each run. */
    public static class Summing implements Operation {
        final Connection connection = connect();
        private final String sql;

        public Summing(Path file, Query query) throws SQLException {
            sql = sql(file, query);
        }

        @Override
        public Checksum run() throws SQLException {
            return checksum(connection, sql);
        }

        @Override
        public void close() throws SQLException {
            connection.close();
        }
    }

    /**
     * Sums cost DuckDB a nanosecond a value, and more in lists: several times what {@link Tally} costs the others. So
     * this decodes every value and keeps only the first, and the sums come afterwards, untimed.
     */
    private static final class Decoding extends Summing {
        private final String firsts;

        Decoding(Path file, Query query) throws SQLException {
            super(file, query);
            firsts = "SELECT count(*), "
                    + query.select().stream()
                            .map(field -> "first(" + field.name() + ")")
                            .collect(joining(", "))
                    + " FROM read_parquet(" + quote(file) + ")";
        }

        @Override
        public Checksum run() throws SQLException {
            try (Statement statement = connection.createStatement();
                    ResultSet result = statement.executeQuery(firsts)) {
                result.next();
                return new Checksum(result.getLong(1), 0, 0);
            }
        }

        @Override
        public Checksum outcome(Checksum returned) throws SQLException {
            Checksum sums = super.run();
            return new Checksum(returned.rows(), sums.integers(), sums.reals());
        }
    }

    /** Loads {@code source} into an in-memory table, which each run copies to {@code file}. */
    public static Operation write(Schema schema, Path source, Path file) throws SQLException {
        Connection connection = connect();
        execute(connection, "CREATE TABLE source AS FROM read_parquet(" + quote(source) + ")");
        return new FileWrite(file, schema, () -> execute(connection, "COPY source TO " + quote(file) + ZSTD_3)) {
            @Override
            public void close() throws Exception {
                connection.close();
                super.close();
            }
        };
    }

    private static String sql(Path file, Query query) {
        return sql("read_parquet(" + quote(file) + ")", query);
    }

    private static String sql(String source, Query query) {
        String sums = query.product()
                ? "sum(" + String.join(" * ", Query.names(query.select())) + ")"
                : query.select().stream().flatMap(DuckDb::sums).collect(joining(", "));
        String where = query.where().isEmpty() ? "" : " WHERE " + query.filterSql();
        return "SELECT count(*), " + sums + " FROM " + source + where;
    }

    private static Stream<String> sums(Field field) {
        // Half the cost of subtracting a date, and exact: the sum is a double, but of multiples of 128.
        return field.type().equals(Type.date())
                ? Stream.of("(sum(epoch(" + field.name() + ")) / 86400)::BIGINT")
                : summands(field, field.name(), 0).map(summand -> "sum(" + summand + ")");
    }

    /** For each leaf of a field, an expression for what the field's {@code value} adds to the checksum. */
    private static Stream<String> summands(Field field, String value, int depth) {
        List<Field> children = field.type().children();
        return switch (field.type().layout()) {
            case STRUCTS -> children.stream().flatMap(child -> summands(child, value + "." + child.name(), depth));
            case LISTS -> summandsOfList(children.get(0), value, depth);
            case MAPS ->
                Stream.concat(
                        summandsOfList(children.get(0), "map_keys(" + value + ")", depth),
                        summandsOfList(children.get(1), "map_values(" + value + ")", depth));
            default ->
                Stream.of(
                        switch (((PrimitiveType) field.type()).kind()) {
                            case STRING -> "strlen(" + value + ")";
                            case BOOLEAN -> value + "::INTEGER";
                            case TIMESTAMP -> "epoch_us(" + value + ")";
                            default -> value;
                        });
        };
    }

    private static Stream<String> summandsOfList(Field element, String list, int depth) {
        String name = "element" + depth;
        return summands(element, name, depth + 1)
                .map(summand -> "list_sum(list_transform(" + list + ", lambda " + name + ": " + summand + "))");
    }

    private static Checksum checksum(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            result.next();
            long integers = 0;
            double reals = 0;
            for (int i = result.getMetaData().getColumnCount(); i > 1; i--) {
                Object sum = result.getObject(i);
                if (sum instanceof Double real) {
                    reals += real;
                } else if (sum instanceof BigDecimal decimal) {
                    integers += decimal.unscaledValue().longValue();
                } else if (sum != null) {
                    integers += ((Number) sum).longValue();
                }
            }
            return new Checksum(result.getLong(1), integers, reals);
        }
    }
}
