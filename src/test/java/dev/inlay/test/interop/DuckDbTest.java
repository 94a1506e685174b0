package dev.inlay.test.interop;

import static dev.inlay.test.interop.Choices.pick;
import static dev.inlay.test.interop.Choices.size;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.metadata.Encoding;
import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.Column;
import dev.inlay.schema.Kind;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.writer.EncodingPolicy;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import org.duckdb.DuckDBConnection;

/**
 * DuckDB and Inlay read each other's files, value for value. DuckDB converts many types to its own, so parquet-java is
 * the witness: it writes the file that ours must equal in DuckDB's eyes, and says what DuckDB's files hold.
 */
class DuckDbTest extends WithFiles {
    private static final List<PrimitiveType> PRIMITIVES = RandomSchema.PRIMITIVES.stream()
            // DuckDB parses the bytes of a geometry, and ours are random.
            .filter(type -> !(type.logical() instanceof LogicalType.Geometry))
            // It refuses a file that has a BSON column.
            .filter(type -> !type.equals(Type.bson()))
            .toList();

    /** Starting a database takes longer than a try, so the tries share one. */
    private final DuckDBConnection database = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");

    DuckDbTest() throws IOException, SQLException {}

    @AfterProperty
    void closeDatabase() throws SQLException {
        database.close();
    }

    @Property(seed = "22", tries = 3)
    void itReadsFastFilesOfEveryType(@ForAll long seed) throws IOException, SQLException {
        Random random = new Random(seed);
        Table table = Table.ofEach(random, PRIMITIVES, 3000);
        Files.write(ours, RandomWrite.write(random, table, RandomWrite.fast(random)));
        try (Connection connection = load(table);
                Statement sql = connection.createStatement()) {
            assertSameRows(sql, "true", table);
        }
    }

    @Property(seed = "7", tries = 50)
    void itReadsWhatWeWriteAndLosesNoRowToAFilter(@ForAll long seed) throws IOException, SQLException {
        Random random = new Random(seed);
        Table table = Table.random(random, PRIMITIVES, 4, size(random, 1000));
        WriteOptions options = readable(RandomWrite.options(random, table), table.schema());
        Files.write(ours, RandomWrite.write(random, table, options));

        try (Connection connection = load(table);
                Statement sql = connection.createStatement()) {
            assertSameRows(sql, "true", table);
            for (Column column : table.schema().columns()) {
                if (RandomScans.isComparable(column) && random.nextInt(5) < 2) {
                    String name = '"' + String.join("\".\"", column.path().names()) + '"';
                    sql.execute("SET VARIABLE v = (SELECT " + name + " FROM expected WHERE \"row\" = "
                            + random.nextInt(table.rows().size()) + ")");
                    // DuckDB turns these into other floats, which it then does not find in their bloom filter.
                    PrimitiveType type = column.type();
                    boolean converted = type.precision() > 38 || type.kind() == Kind.FLOAT16;
                    if (!converted || !options.bloomFilters().containsKey(column.path())) {
                        assertSameRows(sql, name + " = getvariable('v')", table);
                    }
                    assertSameRows(
                            sql,
                            name
                                    + pick(
                                            random,
                                            List.of(
                                                    " <= getvariable('v')",
                                                    " >= getvariable('v')",
                                                    " IS NULL",
                                                    " IS NOT NULL")),
                            table);
                }
            }
        }
    }

    @Property(seed = "8", tries = 50)
    void weReadWhatItWrites(@ForAll long seed) throws IOException, SQLException {
        Random random = new Random(seed);
        // DuckDB takes the unsigned parts of an interval for signed, and then refuses to write negative ones.
        List<PrimitiveType> writable =
                PRIMITIVES.stream().filter(type -> type.kind() != Kind.INTERVAL).toList();
        Table table = Table.random(random, writable, 4, size(random, 2500));
        try (Connection connection = load(table);
                Statement sql = connection.createStatement()) {
            sql.execute("COPY expected TO " + quoted(theirs) + " (FORMAT parquet, PARQUET_VERSION "
                    + pick(random, List.of("V1", "V2"))
                    + ", COMPRESSION " + pick(random, List.of("uncompressed", "snappy", "gzip", "zstd", "lz4_raw"))
                    + ", ROW_GROUP_SIZE " + pick(random, List.of(2048, 100_000)) + ")");
        }

        Schema schema;
        try (ParquetReader reader = ParquetReader.open(theirs)) {
            schema = reader.schema();
        }
        List<Object> rows = ParquetJava.read(ParquetJava.reader(theirs), schema);
        assertThat(rows.size()).isEqualTo(table.rows().size());
        RandomScans.check(random, Files.readAllBytes(theirs), new Table(schema, rows), 4);
    }

    /** DuckDB refuses BYTE_STREAM_SPLIT on fixed-length bytes, and DELTA_LENGTH_BYTE_ARRAY on decimals. */
    private static WriteOptions readable(WriteOptions options, Schema schema) {
        for (Column column : schema.columns()) {
            PrimitiveType type = column.type();
            Encoding encoding = options.columnEncodings().getOrDefault(column.path(), Encoding.RLE_DICTIONARY);
            boolean any = options.encodingPolicy() == EncodingPolicy.MODERN && encoding == Encoding.RLE_DICTIONARY;
            boolean bytesDecimal = type.kind() == Kind.DECIMAL && type.byteWidth() == 0;
            if ((type.length() > 0 && (any || encoding == Encoding.BYTE_STREAM_SPLIT))
                    || (bytesDecimal && (any || encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY))) {
                options = options.withEncoding(column.path(), Encoding.PLAIN);
            }
        }
        return options;
    }

    /** A database that holds the rows as {@code expected}. */
    private Connection load(Table table) throws IOException, SQLException {
        ParquetJava.write(ParquetJava.writer(theirs).withDictionaryEncoding(false), table);
        Files.write(theirs, ParquetJava.withPlainIntervals(Files.readAllBytes(theirs)));
        Connection connection = database.duplicate();
        try (Statement sql = connection.createStatement()) {
            sql.execute(
                    "SET autoinstall_known_extensions = false; SET threads = 1; SET enable_external_file_cache = false");
            sql.execute("CREATE OR REPLACE TABLE expected AS FROM read_parquet(" + quoted(theirs) + ")");
        }
        return connection;
    }

    private void assertSameRows(Statement sql, String condition, Table table) throws SQLException {
        String query =
                "SELECT count(*) FROM (SELECT t AS a FROM expected t WHERE %1$s) POSITIONAL JOIN (SELECT t AS b FROM read_parquet(%2$s) t WHERE %1$s) WHERE a IS DISTINCT FROM b";
        try (ResultSet differing = sql.executeQuery(query.formatted(condition, quoted(ours)))) {
            differing.next();
            assertThat(differing.getLong(1))
                    .as("rows that differ where %s in %s", condition, table.schema())
                    .isZero();
        }
    }

    private static String quoted(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }
}
