package dev.inlay.jdbc;

import static dev.inlay.schema.Field.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class H2Test extends DatabaseContract {
    @Override
    Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:h2:mem:;DATABASE_TO_LOWER=TRUE");
    }

    @Override
    String numbers(int last) {
        return "SELECT CAST(\"X\" AS INT) AS n FROM SYSTEM_RANGE(1, " + last + ")";
    }

    @Test
    void itsOwnTypesAreKept() throws Exception {
        assertReads("CAST(-128 AS TINYINT)", Type.integer(8, true), -128);
        assertReads("CAST('b' AS ENUM('a', 'b'))", Type.string(), "b");
        assertReads("CAST(0.5 AS FLOAT(10))", Type.float32(), 0.5f);
        assertReads("NULL", Type.string(), null);
        assertReads("CAST(5 AS NUMERIC)", Type.decimal(38, 0), new BigDecimal(5));
        assertReads("CAST(1.5 AS DECFLOAT)", Type.decimal(38, 18), new BigDecimal("1.5").setScale(18));
        assertRefusedButKeptAsText("CAST('-Infinity' AS DECFLOAT)", "-Infinity does not fit", "-Infinity");
        assertRefusedButKeptAsText("DATE '999999999-12-31'", "does not fit date", "+999999999-12-31");
        assertInsertRefused("DECFLOAT(3)", Type.int32(), 1234);
    }

    @Test
    void nanosecondsAndNestedListsGoInAndOut() throws Exception {
        Schema schema = Schema.of(
                optional("time", Type.time(TimeUnit.NANOS)),
                optional("instants", Type.list(Type.timestamp(TimeUnit.NANOS))),
                optional("ragged", Type.list(Type.list(Type.decimal(4, 1)))));
        List<Object> row = List.of(
                LocalTime.MAX,
                List.of(Instant.ofEpochSecond(-1, 1)),
                Arrays.asList(List.of(new BigDecimal("1.5")), null, List.of()));
        JdbcWriter.to(connection, "t").createTable().writeAll(Rows.of(schema, List.of(row)));

        JdbcSource back = Jdbc.source(connection, "SELECT * FROM t");
        assertThat(back.schema()).isEqualTo(schema);
        assertThat(Rows.all(back)).containsExactly(row);
    }

    @Test
    void largeObjectsAreReadWhole() throws Exception {
        byte[] bytes = new byte[3 << 20];
        new Random(1).nextBytes(bytes);
        String text = "é😀".repeat(400_000);

        assertThat(Rows.column(insert("BLOB", Type.binary(), bytes))).containsExactly((Object) bytes);
        assertThat(Rows.column(insert("CLOB", Type.string(), text))).containsExactly(text);
        assertThat(Rows.column(insert("BLOB", Type.binary(), new byte[0]))).containsExactly((Object) new byte[0]);
    }

    @Test
    void anEmptyLabelIsNamedByItsPosition() throws Exception {
        assertThat(Jdbc.source(connection, "SELECT 1 AS a, 2 AS \"\"").schema().fields())
                .extracting(Field::name)
                .containsExactly("a", "column_2");
    }

    @Test
    void offsetsAreNotedAndKeptInText() throws Exception {
        JdbcSource source = select("TIMESTAMP WITH TIME ZONE '2020-01-01 10:00:01+02'");
        source.schema();

        assertThat(source.notes()).singleElement().asString().contains("without the offsets");
        assertThat(Rows.column(source.withType("v", Type.string()))).containsExactly("2020-01-01T10:00:01+02:00");
    }

    @Test
    void aTypeThatIsNotKnownIsRefusedUnlessOneIsChosen() throws Exception {
        JdbcSource source = select("CAST('POINT (1 2)' AS GEOMETRY)");

        assertThatThrownBy(source::schema)
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("geometry", "withType");
        assertThat(Rows.column(source.withType("v", Type.string()))).containsExactly("POINT (1 2)");
    }

    @Test
    void aTableIsNotCreatedWhereThatWouldCommitTheCallersTransaction() throws Exception {
        execute("CREATE TABLE old (n INT)");
        connection.setAutoCommit(false);
        execute("INSERT INTO old VALUES (1)");

        assertThatThrownBy(() -> JdbcWriter.to(connection, "t").createTable().writeAll(select("1")))
                .isInstanceOf(IllegalStateException.class);
        connection.rollback();
        assertThat(count("old")).isZero();
    }
}
