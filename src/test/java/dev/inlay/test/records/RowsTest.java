package dev.inlay.test.records;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.RowCursor;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RowsTest {
    private static final Schema SMALL =
            Schema.of(required("id", Type.int64()), optional("tags", Type.listOfRequired(Type.string())));

    private Path path;

    @BeforeEach
    void choosePath(@TempDir Path folder) {
        path = folder.resolve("rows.parquet");
    }

    @Test
    void everySetterHasAGetter() throws IOException {
        Schema schema = Schema.of(
                optional("z", Type.bool()),
                optional("i", Type.int32()),
                optional("l", Type.int64()),
                optional("f", Type.float16()),
                optional("d", Type.float64()),
                optional("s", Type.string()),
                optional("b", Type.fixed(1)),
                optional("n", Type.decimal(20, 1)),
                optional("u", Type.uuid()),
                optional("date", Type.date()),
                optional("time", Type.time(TimeUnit.MILLIS)),
                optional("local", Type.localTimestamp(TimeUnit.NANOS)),
                optional("at", Type.timestamp(TimeUnit.MILLIS)),
                optional("list", Type.list(Type.struct(required("a", Type.int32())))),
                optional("map", Type.map(Type.string(), Type.int64())));
        LocalDateTime local = LocalDateTime.parse("1969-07-20T20:17:40.000000001");
        try (RowWriter out = ParquetWriter.to(path).rows(schema)) {
            out.set("map", Map.of("k", 1)).set("list", List.of(Map.of("a", 1), List.of(2)));
            out.setBoolean("z", true).setInt("i", -1).setLong("l", 1L << 40);
            out.setFloat("f", 1.5f).setDouble("d", 0.1).setString("s", "é");
            out.setBytes("b", new byte[] {9}).setDecimal("n", BigDecimal.TEN).setUuid("u", new UUID(1, 2));
            out.setDate("date", LocalDate.EPOCH).setTime("time", LocalTime.NOON);
            out.setDateTime("local", local).setInstant("at", Instant.EPOCH).endRow();
            out.setNull(0).endRow();
            out.commit();
        }

        try (ParquetReader file = ParquetReader.open(path);
                RowCursor row = file.scan().rows()) {
            assertThat(row.next()).isTrue();
            assertThat(row.getBoolean("z")).isTrue();
            assertThat(row.getInt("i")).isEqualTo(-1);
            assertThat(row.getLong("I")).isEqualTo(-1);
            assertThat(row.getLong(2)).isEqualTo(1L << 40);
            assertThat(row.getFloat("f")).isEqualTo(1.5f);
            assertThat(row.getDouble("d")).isEqualTo(0.1);
            assertThat(row.getString("s")).isEqualTo("é");
            assertThat(row.getBytes("b")).containsExactly(9);
            assertThat(row.getDecimal("n")).isEqualTo(new BigDecimal("10.0"));
            assertThat(row.getUuid("u")).isEqualTo(new UUID(1, 2));
            assertThat(row.getDate("date")).isEqualTo(LocalDate.EPOCH);
            assertThat(row.getTime("time")).isEqualTo(LocalTime.NOON);
            assertThat(row.getDateTime("local")).isEqualTo(local);
            assertThat(row.getInstant("at")).isEqualTo(Instant.EPOCH);
            assertThat(row.getList("list")).isEqualTo(List.of(Map.of("a", 1), Map.of("a", 2)));
            assertThat(row.getMap("map")).isEqualTo(Map.of("k", 1L));
            assertThat(row.toMap()).containsEntry("s", "é").hasSize(15);

            assertThat(row.next()).isTrue();
            assertThat(row.isNull("l")).isTrue();
            assertThat(row.getString("s")).isNull();
            assertThat(row.toList()).containsOnlyNulls();
            assertThatThrownBy(() -> row.getLong("l"))
                    .isInstanceOf(InvalidValueException.class)
                    .hasMessageStartingWith("Row 1, column 'l': null");
            assertThat(row.next()).isFalse();
        }
    }

    @Test
    void aGetterNeverReturnsAnotherValueThanTheStoredOne() throws IOException {
        try (RowWriter out = ParquetWriter.to(path).rows(SMALL)) {
            out.write(Map.of("id", 1L << 31));
            out.commit();
        }
        try (ParquetReader file = ParquetReader.open(path);
                RowCursor row = file.scan().rows()) {
            assertThatThrownBy(() -> row.getLong(0)).isInstanceOf(IllegalStateException.class);
            assertThat(row.next()).isTrue();
            assertThatThrownBy(() -> row.getInt(0)).hasMessageStartingWith("Row 0, column 'id': 2147483648 does not");
            assertThatThrownBy(() -> row.getString(0)).hasMessageEndingWith("read it as long");
            assertThatThrownBy(() -> row.getLong("tags")).isInstanceOf(SchemaException.class);
            assertThatThrownBy(() -> row.getMap("tags")).isInstanceOf(SchemaException.class);
            assertThatThrownBy(() -> row.get("tag")).hasMessageContaining("did you mean 'tags'");
            assertThat(row.next()).isFalse();
            assertThatThrownBy(() -> row.getLong(0)).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void aRejectedCallDropsItsRowAndNoOther() throws IOException {
        try (RowWriter out = ParquetWriter.to(path).rows(SMALL)) {
            out.write(List.of(1, List.of("a")));
            assertThatThrownBy(() -> out.setLong("id", 2).set("tags", Arrays.asList("b", null)))
                    .isInstanceOf(InvalidValueException.class);
            assertThatThrownBy(() -> out.set("tags", List.of("c")).endRow())
                    .hasMessage("Column 'id': null in a required column");
            assertThatThrownBy(() -> out.setLong("id", 3).setLong("id", 4)).hasMessageContaining("set twice");
            assertThatThrownBy(() -> out.setLong("id", 5).setLong("di", 6)).isInstanceOf(SchemaException.class);
            assertThatThrownBy(() -> out.write(List.of(7))).hasMessageContaining("1 values for 2 fields");
            out.setLong("id", 8);
            assertThatThrownBy(out::commit).hasMessageContaining("endRow()");
            out.endRow();
            out.commit();
        }

        List<List<Object>> rows = new ArrayList<>();
        try (ParquetReader file = ParquetReader.open(path);
                RowCursor row = file.scan().rows()) {
            while (row.next()) {
                rows.add(row.toList());
            }
        }
        assertThat(rows).containsExactly(List.of(1L, List.of("a")), Arrays.asList(8L, null));
    }
}
