package dev.inlay.jdbc;

import static dev.inlay.schema.Field.optional;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** On a real server. The driver gets text at first, and binary values once a statement is used often; -1 forces those. */
@ParameterizedClass
@ValueSource(strings = {"prepareThreshold=0", "prepareThreshold=-1"})
class PostgresTest extends DatabaseContract {
    private static final int NOT_INSTALLED = 3;
    private static final String SKIPPED = "PostgreSQL is not installed, so its tests are skipped; see docs/jdbc.md";

    private static Process server;
    private static String url;

    @Parameter
    String transfer;

    @BeforeAll
    static void start() throws Exception {
        Path script = Path.of(System.getProperty("inlay.root"), "bridges/jdbc/scratch-postgres");
        server = new ProcessBuilder(script.toString()).start();
        url = server.inputReader(UTF_8).readLine();
        if (url == null) {
            String log = new String(server.getErrorStream().readAllBytes(), UTF_8);
            assertThat(server.waitFor()).as(log).isEqualTo(NOT_INSTALLED);
            System.err.println(SKIPPED);
        }
    }

    @AfterAll
    static void stop() throws Exception {
        server.getOutputStream().close();
        server.waitFor();
    }

    @Override
    Connection connect() throws SQLException {
        assumeTrue(url != null, SKIPPED);
        connection = DriverManager.getConnection(url + "&" + transfer);
        execute("DROP SCHEMA IF EXISTS public, \"My.Schema\" CASCADE");
        execute("CREATE SCHEMA public");
        return connection;
    }

    @Override
    String numbers(int last) {
        return "SELECT generate_series(1, " + last + ") AS n";
    }

    /** How many rows the server had made of a long query when the first batch arrived. */
    private long rowsMadeForTheFirstBatch(int rowBytes) throws Exception {
        execute("CREATE SEQUENCE made");
        List<Object> made = new ArrayList<>();
        JdbcSource source = Jdbc.source(
                connection, "SELECT nextval('made'), repeat('x', ?) FROM generate_series(1, 50000)", rowBytes);
        assertThatThrownBy(() -> source.forEachBatch(batch -> {
                    made.addAll(Rows.column(select("currval('made')")));
                    throw new IOException("enough");
                }))
                .hasMessage("enough");
        return (Long) made.get(0);
    }

    @Test
    void aQueryIsStreamedUnderAutoCommit() throws Exception {
        assertThat(rowsMadeForTheFirstBatch(1)).isBetween(4096L, 8192L);
    }

    @Test
    void largeRowsAreFetchedFewAtATime() throws Exception {
        assertThat(rowsMadeForTheFirstBatch(50_000)).isBetween(40L, 100L);
    }

    @Test
    void aQueryRunsOnlyOnceForItsSchemaAndItsRows() throws Exception {
        execute("CREATE SEQUENCE runs");

        assertReads("nextval('runs')", Type.int64(), 1L);
    }

    @Test
    void numericsAreExactOrRefused() throws Exception {
        assertReads("1.5::numeric", Type.decimal(38, 18), new BigDecimal("1.5").setScale(18));
        assertReads("99900::numeric(3,-2)", Type.decimal(5, 0), new BigDecimal("99900"));
        assertReads("ARRAY[99900]::numeric(3,-2)[]", Type.list(Type.decimal(5, 0)), List.of(new BigDecimal("99900")));
        assertReads("0.00099::numeric(2,5)", Type.decimal(5, 5), new BigDecimal("0.00099"));
        assertRefusedButKeptAsText("1 / 3.0", "does not fit decimal(38,18)", "0.33333333333333333333");
        assertRefusedButKeptAsText("1e20::numeric", "does not fit decimal(38,18)", "100000000000000000000");
        assertRefusedButKeptAsText("'NaN'::numeric(5,2)", "NaN does not fit decimal(5,2)", "NaN");
        assertRefusedButKeptAsText("'-Infinity'::numeric", "-Infinity does not fit", "-Infinity");
        assertRefusedButKeptAsText("'{1,NaN}'::numeric[]", "NaN does not fit", "{1,NaN}");
        assertThat(Rows.column(select("'Infinity'::numeric").withType("v", Type.float64())))
                .containsExactly(Double.POSITIVE_INFINITY);

        assertInsertRefused("numeric(3,-2)", Type.int32(), 150);
        assertThat(Rows.column(insert("numeric(3,-2)", Type.int32(), 99_900))).containsExactly(new BigDecimal(99_900));
        assertThat(Rows.column(insert("numeric", Type.string(), "NaN").withType("v", Type.string())))
                .containsExactly("NaN");
    }

    @Test
    void timesThatParquetLacksAreRefused() throws Exception {
        assertRefusedButKeptAsText("'infinity'::date", "infinity does not fit date", "infinity");
        assertRefusedButKeptAsText("'-infinity'::timestamp", "-infinity does not fit", "-infinity");
        assertRefusedButKeptAsText("'infinity'::timestamptz", "infinity does not fit", "infinity");
        assertRefusedButKeptAsText("'294276-01-01'::timestamp", "does not fit", "+294276-01-01T00:00");
        assertThatThrownBy(() -> Rows.all(select("'24:00'::time"))).isInstanceOf(InvalidValueException.class);
        assertThatThrownBy(() -> Rows.all(select("'24:00+02'::timetz"))).isInstanceOf(InvalidValueException.class);
        assertReads("'0044-03-15 BC'::date", Type.date(), LocalDate.of(-43, 3, 15));

        assertThat(Rows.column(insert("date", Type.string(), "infinity").withType("v", Type.string())))
                .containsExactly("infinity");
        assertThatThrownBy(() -> insert("date", Type.date(), LocalDate.of(-9000, 1, 1)))
                .hasMessageContaining("out of range");
    }

    @Test
    void otherTypesAreTheirTextAndGoBackIn() throws Exception {
        execute("CREATE TYPE mood AS ENUM ('sad', 'glad')");
        assertReads("4294967295::oid", Type.integer(32, false), 4_294_967_295L);
        assertReads("'{\"a\":1}'::jsonb", Type.json(), "{\"a\": 1}");
        assertReads("92233720368547758.07::money", Type.string(), "$92,233,720,368,547,758.07");
        assertReads("B'101'", Type.string(), "101");
        assertReads("'[1,5)'::int4range", Type.string(), "[1,5)");
        assertReads("'-0'::float8", Type.float64(), -0.0);
        assertReads("'{glad}'::mood[]", Type.list(Type.string()), List.of("glad"));

        assertThat(Rows.column(insert("mood", Type.string(), "sad"))).containsExactly("sad");
        assertThat(Rows.column(insert("inet", Type.string(), "192.0.2.0/24"))).containsExactly("192.0.2.0/24");
        execute("CREATE TABLE t (id bigserial, small smallserial)");
        assertThat(Jdbc.source(connection, "SELECT * FROM t").schema().fields())
                .containsExactly(optional("id", Type.int64()), optional("small", Type.integer(16, true)));
    }

    @Test
    void arraysKeepTheirDimensionsAndBounds() throws Exception {
        Type matrix = Type.list(Type.list(Type.int32()));
        List<Object> value = List.of(List.of(1, 2), Arrays.asList(3, null));
        assertRefusedButKeptAsText("'{{1,2},{3,4}}'::numeric[]", "2-dimensional", "{{1,2},{3,4}}");
        assertThat(Rows.column(insert("int[]", matrix, value).withType("v", matrix)))
                .containsExactly(value);
        assertThatThrownBy(() -> Rows.all(Jdbc.source(connection, "SELECT v FROM one")))
                .hasMessageContaining("2-dimensional");
        assertThatThrownBy(() -> Rows.all(select("ARRAY[1]").withType("v", matrix)))
                .hasMessageContaining("1-dimensional");
        assertThatThrownBy(() -> Rows.all(select("'[0:1]={7,8}'::int[]"))).hasMessageContaining("do not start at 1");
        assertReads("('[0:1]={7,8}'::int[])[:]", Type.list(Type.int32()), List.of(7, 8));

        assertReads(
                "'{-9223372036854775808,NULL}'::int8[]", Type.list(Type.int64()), Arrays.asList(Long.MIN_VALUE, null));
        assertReads(
                "ARRAY['', 'null', 'NULL', NULL, '{']",
                Type.list(Type.string()),
                Arrays.asList("", "null", "NULL", null, "{"));

        assertInsertRefused("int[]", matrix, List.of(List.of(1, 2), List.of(3)));
        assertInsertRefused("int[]", matrix, List.of(List.of()));
    }

    @Test
    void intervalsOfMixedSignsGoInAndOutInEveryStyleThatIsRead() throws Exception {
        Schema schema = Schema.of(optional("v", SqlInterval.STRUCT), optional("many", Type.list(SqlInterval.STRUCT)));
        List<List<Object>> rows = List.of(
                List.of(interval(-14, 3, -1000), List.of(interval(0, 0, 0))),
                List.of(interval(1, -1, Long.MAX_VALUE / 1000 * 1000), List.of(interval(-1, 0, 61_000_000_000L))));
        execute("SET IntervalStyle = sql_standard");
        JdbcWriter.to(connection, "t").createTable().writeAll(Rows.of(schema, rows));
        JdbcSource back = Jdbc.source(connection, "SELECT * FROM t");
        assertThatThrownBy(() -> Rows.all(back)).hasMessageContaining("not in the style");

        for (String style : List.of("postgres", "iso_8601")) {
            execute("SET IntervalStyle = " + style);
            assertThat(Rows.all(back)).isEqualTo(rows);
        }
        assertRefusedButKeptAsText("interval '3000000 hours'", "292 years", "PT3000000H");
    }

    @Test
    void whatTheServerWouldCutIsRefused() {
        assertThatThrownBy(() ->
                        JdbcWriter.to(connection, "é".repeat(32)).createTable().writeAll(select("1")))
                .isInstanceOf(SchemaException.class);
        assertInsertRefused("interval day[]", Type.list(SqlInterval.STRUCT), List.of(interval(0, 1, 1000)));
        assertInsertRefused("time", Type.time(TimeUnit.NANOS), LocalTime.MAX);
    }

    @Test
    void aNewTableIsPartOfTheCallersTransaction() throws Exception {
        connection.setAutoCommit(false);
        JdbcWriter.to(connection, "t").createTable().writeAll(select("1"));
        connection.rollback();

        assertThatThrownBy(() -> count("t")).hasMessageContaining("does not exist");
    }
}
