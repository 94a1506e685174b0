package dev.inlay.jdbc;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.Interval;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for every database. The JVM's zone is one that skipped midnight on 2018-11-04. */
abstract class DatabaseContract {
    private final TimeZone zone = TimeZone.getDefault();

    Connection connection;

    @TempDir
    Path folder;

    /** A connection to an empty database, which folds unquoted names to lower case. */
    abstract Connection connect() throws Exception;

    /** A query of the whole numbers from 1 to {@code last}, in the column {@code n}. */
    abstract String numbers(int last);

    @BeforeEach
    void open() throws Exception {
        TimeZone.setDefault(TimeZone.getTimeZone("America/Sao_Paulo"));
        connection = connect();
    }

    @AfterEach
    void close() throws SQLException {
        TimeZone.setDefault(zone);
        if (connection != null) {
            connection.close();
        }
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    JdbcSource select(String expression) {
        return Jdbc.source(connection, "SELECT " + expression + " AS v");
    }

    void assertReads(String expression, Type type, Object value) throws IOException {
        assertThat(select(expression).schema().field(0).type()).as(expression).isEqualTo(type);
        assertThat(Rows.column(select(expression))).as(expression).containsExactly(value);
    }

    void assertRefusedButKeptAsText(String expression, String problem, String text) throws IOException {
        assertThatThrownBy(() -> Rows.column(select(expression)))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("Row 1: Column 'v", problem, "withType(\"v\", Type.string())");
        assertThat(Rows.column(select(expression).withType("v", Type.string()))).containsExactly(text);
    }

    /** Inserts a value into a new table with a column of that declaration, and returns a source of it. */
    JdbcSource insert(String declaration, Type type, Object value) throws Exception {
        execute("DROP TABLE IF EXISTS one");
        execute("CREATE TABLE one (v " + declaration + ")");
        Jdbc.write(Rows.of(Schema.of(optional("v", type)), List.of(Arrays.asList(value))), connection, "one");
        return Jdbc.source(connection, "SELECT v FROM one");
    }

    void assertInsertRefused(String declaration, Type type, Object value) {
        assertThatThrownBy(() -> insert(declaration, type, value), "%s into %s", value, declaration)
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("Row 1: Column 'v'", "Give the table's column a type");
    }

    static Map<String, Object> interval(int months, int days, long nanos) {
        return Map.of("months", months, "days", days, "nanos", nanos);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void randomRowsSurviveAFileATableAndAFileAgain(long seed) throws Exception {
        List<List<Object>> rows = RandomRows.of(seed, 150);
        ParquetWriter.to(folder.resolve("in")).writeAll(Rows.of(RandomRows.SCHEMA, rows));
        try (ParquetReader in = ParquetReader.open(folder.resolve("in"))) {
            assertThat(JdbcWriter.to(connection, "t").createTable().writeAll(in.scan()))
                    .isEqualTo(150);
        }

        ParquetWriter.to(folder.resolve("out")).writeAll(Jdbc.source(connection, "SELECT * FROM t ORDER BY id"));

        try (ParquetReader out = ParquetReader.open(folder.resolve("out"))) {
            assertThat(out.schema().fields()).isEqualTo(RandomRows.SCHEMA.fields());
            List<List<Object>> back = Rows.all(out.scan());
            assertThat(back).hasSameSizeAs(rows);
            for (int row = 0; row < rows.size(); row++) {
                for (int column = 0; column < rows.get(row).size(); column++) {
                    assertThat(Rows.comparable(back.get(row).get(column)))
                            .as("row %d of %s", row, out.schema().field(column))
                            .isEqualTo(Rows.comparable(rows.get(row).get(column)));
                }
            }
        }
    }

    @Test
    void timesDoNotPassThroughTheZoneOfTheJvm() throws Exception {
        LocalDateTime skipped = LocalDateTime.parse("2018-11-04T00:30:00.000001");
        Type local = Type.localTimestamp(TimeUnit.MICROS);
        assertReads("CAST('2018-11-04 00:30:00.000001' AS TIMESTAMP)", local, skipped);
        assertReads("ARRAY[CAST('2018-11-04 00:30:00.000001' AS TIMESTAMP)]", Type.list(local), List.of(skipped));
        assertReads("DATE '1582-10-10'", Type.date(), LocalDate.of(1582, 10, 10));
        assertReads("ARRAY[DATE '1582-10-10']", Type.list(Type.date()), List.of(LocalDate.of(1582, 10, 10)));
        assertReads(
                "CAST('23:59:59.999999' AS TIME(6))", Type.time(TimeUnit.MICROS), LocalTime.parse("23:59:59.999999"));
        assertReads(
                "CAST('1850-01-01 00:00:00+05:30' AS TIMESTAMP WITH TIME ZONE)",
                Type.timestamp(TimeUnit.MICROS),
                Instant.parse("1849-12-31T18:30:00Z"));
        assertReads("TIME WITH TIME ZONE '10:00:01+05:30'", Type.string(), "10:00:01+05:30");

        insert("TIMESTAMP", local, skipped);
        assertThat(Rows.column(Jdbc.source(connection, "SELECT CAST(v AS VARCHAR) FROM one")))
                .containsExactly("2018-11-04 00:30:00.000001");
    }

    @Test
    void emptyAndRepeatedLabelsGetNamesOfTheirOwn() throws Exception {
        JdbcSource source = Jdbc.source(connection, "SELECT 1 AS a, 2 AS a, 3 AS a_2, 4 AS \"a.b\"")
                .withType("a_2_", Type.int64());

        assertThat(source.schema().fields()).extracting(Field::name).containsExactly("a", "a_2_", "a_2", "a.b");
        assertThat(Rows.all(source)).containsExactly(List.of(1, 2L, 3, 4));
        assertThat(source.notes()).singleElement().asString().contains("Column 2", "'a_2_'");
        assertThatThrownBy(source.withType("b", Type.string())::schema).isInstanceOf(SchemaException.class);
    }

    @Test
    void anOuterJoinHasNullsInAColumnThatIsRequiredInItsTable() throws Exception {
        execute("CREATE TABLE t (id INT NOT NULL)");

        assertThat(Rows.column(Jdbc.source(connection, "SELECT id FROM (" + numbers(1) + ") x LEFT JOIN t ON n = id")))
                .containsExactly((Object) null);
    }

    @Test
    void aResultSetIsReadOnceAndStaysOpen() throws Exception {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(numbers(5000))) {
            BatchSource source = Jdbc.source(result);

            assertThat(Rows.column(source))
                    .isEqualTo(IntStream.rangeClosed(1, 5000).boxed().toList());
            assertThat(result.isClosed()).isFalse();
            assertThatThrownBy(() -> Rows.all(source)).isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(() -> Rows.all(Jdbc.source(result))).isInstanceOf(IllegalStateException.class);
        }
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery(numbers(0))) {
            assertThat(Rows.all(Jdbc.source(none))).isEmpty();
        }
    }

    @Test
    void aQueryTakesParametersRunsAgainAndMayHaveNoRows() throws Exception {
        String query = "SELECT n FROM (" + numbers(9) + ") x WHERE n > ?";
        JdbcSource source = Jdbc.source(connection, query, 7);
        assertThat(Rows.column(source)).containsExactly(8, 9).isEqualTo(Rows.column(source));

        ParquetWriter.to(folder.resolve("empty")).writeAll(Jdbc.source(connection, query, 9));
        try (ParquetReader empty = ParquetReader.open(folder.resolve("empty"))) {
            assertThat(empty.schema().fields()).containsExactly(optional("n", Type.int32()));
            assertThat(empty.scan().count()).isZero();
        }
    }

    @Test
    void aQueryLeavesTheConnectionAsItWasHoweverItEnds() throws Exception {
        Path file = folder.resolve("file");
        JdbcSource failing = Jdbc.source(connection, "SELECT 1 / (5000 - n) FROM (" + numbers(6000) + ") x");
        assertThatThrownBy(() -> ParquetWriter.to(file).writeAll(failing))
                .isInstanceOf(IOException.class)
                .hasCauseInstanceOf(SQLException.class);
        assertThat(file).doesNotExist();
        assertThat(connection.getAutoCommit()).isTrue();

        IOException full = new IOException("full");
        assertThatThrownBy(() -> select("1").forEachBatch(batch -> {
                    throw full;
                }))
                .isSameAs(full);
        assertThat(connection.getAutoCommit()).isTrue();

        execute("CREATE TABLE t (n INT)");
        connection.setAutoCommit(false);
        execute("INSERT INTO t VALUES (1)");
        assertThat(count("t")).isEqualTo(1);
        assertThat(connection.getAutoCommit()).isFalse();
        connection.rollback();
        assertThat(count("t")).isZero();
    }

    long count(String table) throws IOException {
        return (Long) Rows.column(Jdbc.source(connection, "SELECT count(*) FROM " + table))
                .get(0);
    }

    @Test
    void aChosenTypeRefusesTheFirstValueThatItWouldChange() {
        JdbcSource source = Jdbc.source(connection, numbers(300)).withType("n", Type.integer(8, false));
        assertThatThrownBy(() -> Rows.all(source))
                .hasMessageStartingWith("Row 256: Column 'n': 256 does not fit uint8");

        JdbcSource times =
                select("TIMESTAMP '2020-01-01 00:00:00.0001'").withType("v", Type.localTimestamp(TimeUnit.MILLIS));
        assertThatThrownBy(() -> Rows.all(times)).hasMessageContaining("00:00:00.000100 does not fit");
    }

    @Test
    void aQueryWhoseColumnsChangedIsRefused() throws Exception {
        execute("CREATE TABLE t (a INT)");
        JdbcSource source = Jdbc.source(connection, "SELECT * FROM t");
        source.schema();
        execute("ALTER TABLE t RENAME COLUMN a TO b");

        assertThatThrownBy(() -> Rows.all(source))
                .hasMessageMatching("(?s).*(no longer has the columns|cached plan).*");
    }

    @Test
    void intervalsKeepTheirSignsAndFractions() throws Exception {
        assertReads("INTERVAL '-1-2' YEAR TO MONTH", SqlInterval.STRUCT, interval(-14, 0, 0));
        assertReads("INTERVAL '3 00:00:01.000002' DAY TO SECOND", SqlInterval.STRUCT, interval(0, 3, 1_000_002_000));
        assertReads("INTERVAL '-0.5' SECOND", SqlInterval.STRUCT, interval(0, 0, -500_000_000));
        assertThat(Rows.column(select("INTERVAL '3 00:00:01' DAY TO SECOND").withType("v", Type.interval())))
                .containsExactly(new Interval(0, 3, 1000));
        assertThatThrownBy(() -> Rows.all(select("INTERVAL '-1' DAY").withType("v", Type.interval())))
                .hasMessageContaining("does not fit Parquet's interval");

        assertThat(Rows.column(insert("INTERVAL DAY TO SECOND", SqlInterval.STRUCT, interval(0, -3, -1000))))
                .containsExactly(interval(0, -3, -1000));
        assertThat(Rows.column(insert("INTERVAL YEAR TO MONTH", Type.interval(), new Interval(14, 0, 0))))
                .containsExactly(interval(14, 0, 0));
        assertInsertRefused("INTERVAL YEAR", Type.interval(), new Interval(14, 0, 0));
        assertInsertRefused("INTERVAL DAY", Type.interval(), new Interval(0, 1, 1));
        assertInsertRefused("INTERVAL DAY TO SECOND(2)", Type.interval(), new Interval(0, 1, 1));
    }

    @Test
    void anInsertRefusesWhatTheDatabaseWouldRoundOrShift() {
        LocalDateTime time = LocalDateTime.parse("2020-01-01T00:00:00.123");
        Type local = Type.localTimestamp(TimeUnit.MILLIS);
        assertInsertRefused("NUMERIC(5,1)", Type.decimal(5, 2), new BigDecimal("1.25"));
        assertInsertRefused("NUMERIC(5,1)", Type.string(), "1.25");
        assertInsertRefused("NUMERIC(5,1)", Type.int32(), 10_000);
        assertInsertRefused("NUMERIC(5,1) ARRAY", Type.list(Type.decimal(5, 2)), List.of(new BigDecimal("1.25")));
        assertInsertRefused("INTEGER", Type.float64(), 1.5);
        assertInsertRefused("INTEGER", Type.int64(), 1L << 31);
        assertInsertRefused("REAL", Type.float64(), 0.1);
        assertInsertRefused("DOUBLE PRECISION", Type.int64(), (1L << 53) + 1);
        assertInsertRefused("VARCHAR(2)", Type.string(), "ab ");
        assertInsertRefused("TIMESTAMP(2)", local, time);
        assertInsertRefused("TIMESTAMP(2) ARRAY", Type.list(local), List.of(time));
        assertInsertRefused("TIME(2)", Type.time(TimeUnit.MILLIS), time.toLocalTime());
        assertInsertRefused("TIMESTAMP", Type.localTimestamp(TimeUnit.NANOS), time.plusNanos(1));
        assertInsertRefused("DATE", local, time);
        assertInsertRefused("TIMESTAMP WITH TIME ZONE", local, time);
        assertInsertRefused("TIMESTAMP", Type.timestamp(TimeUnit.MILLIS), Instant.EPOCH);
    }

    @Test
    void anInsertConvertsWhatStaysTheSame() throws Exception {
        UUID id = new UUID(1, -2);
        assertThat(Rows.column(insert("NUMERIC(5,1)", Type.decimal(9, 3), new BigDecimal("1.200"))))
                .containsExactly(new BigDecimal("1.2"));
        assertThat(Rows.column(insert("SMALLINT", Type.int64(), -32_768L))).containsExactly(-32_768);
        assertThat(Rows.column(insert("DOUBLE PRECISION", Type.float32(), 0.1f)))
                .containsExactly((double) 0.1f);
        assertThat(Rows.column(insert("UUID", Type.string(), id.toString()))).containsExactly(id);
        assertThat(Rows.column(insert("TIME WITH TIME ZONE", Type.string(), "10:00:01+05:30")))
                .containsExactly("10:00:01+05:30");
    }

    @Test
    void unsignedIntegersGetColumnsThatHoldThem() throws Exception {
        Schema schema = Schema.of(IntStream.of(8, 16, 32, 64)
                .mapToObj(bits -> required("u" + bits, Type.integer(bits, false)))
                .toList());
        BigInteger most = new BigInteger("18446744073709551615");
        JdbcWriter.to(connection, "t")
                .createTable()
                .writeAll(Rows.of(schema, List.of(List.of(255, 65_535, 4_294_967_295L, most))));

        JdbcSource back = Jdbc.source(connection, "SELECT * FROM t").withType("u64", Type.integer(64, false));
        assertThat(Rows.all(back)).containsExactly(List.of(255, 65_535, 4_294_967_295L, most));
        assertThatThrownBy(() -> execute("INSERT INTO t (u8) VALUES (1)")).isInstanceOf(SQLException.class);
    }

    @Test
    void namesAreQuoted() throws Exception {
        String odd = "a\"; DROP TABLE x; --?";
        Schema schema = Schema.of(
                optional(odd, Type.int32()), optional("select", Type.int32()), optional("SELECT", Type.int32()));
        execute("CREATE SCHEMA \"My.Schema\"");

        JdbcWriter.to(connection, "My.Schema", "Or\"der")
                .createTable()
                .writeAll(Rows.of(schema, List.of(List.of(1, 2, 3))));

        JdbcSource back = Jdbc.source(connection, "SELECT * FROM \"My.Schema\".\"Or\"\"der\"");
        assertThat(back.schema()).isEqualTo(schema);
        assertThat(Rows.all(back)).containsExactly(List.of(1, 2, 3));
    }

    @Test
    void fieldsGoToTheColumnsOfTheirNames() throws Exception {
        execute("CREATE TABLE t (\"B\" INT, other INT DEFAULT 7, a INT)");

        Jdbc.write(Jdbc.source(connection, "SELECT 1 AS a, 2 AS b"), connection, "t");

        assertThat(Rows.all(Jdbc.source(connection, "SELECT * FROM t"))).containsExactly(List.of(2, 7, 1));
        assertThatThrownBy(() -> Jdbc.write(select("1"), connection, "t"))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("Table \"t\"", "'v'");
    }

    @Test
    void underAutoCommitAllRowsAreInsertedOrNone() throws Exception {
        execute("CREATE TABLE t (n INT CHECK (n < 1500))");

        assertThatThrownBy(() -> Jdbc.write(Jdbc.source(connection, numbers(1500)), connection, "t"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("rows 1025 to 1500")
                .hasCauseInstanceOf(SQLException.class);
        assertThat(count("t")).isZero();
        assertThat(Jdbc.write(Jdbc.source(connection, numbers(1499)), connection, "t"))
                .isEqualTo(1499);
        assertThat(connection.getAutoCommit()).isTrue();
        assertThat(count("t")).isEqualTo(1499);
    }

    @Test
    void inTheCallersTransactionAFailureUndoesOnlyItsOwnRowsAndNothingIsCommitted() throws Exception {
        execute("CREATE TABLE t (n INT CHECK (n < 1500))");
        connection.setAutoCommit(false);
        Jdbc.write(Jdbc.source(connection, numbers(3)), connection, "t");

        assertThatThrownBy(() -> Jdbc.write(Jdbc.source(connection, numbers(1500)), connection, "t"))
                .isInstanceOf(IOException.class);

        assertThat(count("t")).isEqualTo(3);
        connection.rollback();
        assertThat(count("t")).isZero();
    }

    @Test
    void aFailedWriteLeavesNoNewTableAndKeepsAnOldOne() throws Exception {
        JdbcWriter creating = JdbcWriter.to(connection, "t").createTable();
        BatchSource failing = new BatchSource() {
            @Override
            public Schema schema() throws IOException {
                return select("1").schema();
            }

            @Override
            public void forEachBatch(BatchSink sink) throws IOException {
                select("1").forEachBatch(sink);
                throw new IOException("cut short");
            }
        };
        assertThatThrownBy(() -> creating.writeAll(failing)).hasMessage("cut short");
        Schema nested = Schema.of(optional("m", Type.map(Type.string(), Type.int32())));
        assertThatThrownBy(() -> creating.writeAll(Rows.of(nested, List.of())))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("Column 'm'");

        creating.writeAll(select("1"));
        assertThatThrownBy(() -> creating.writeAll(select("1"))).hasMessageContaining("already exists");
        assertThat(count("t")).isEqualTo(1);
    }
}
