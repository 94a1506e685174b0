package dev.inlay.test.records;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.TimeUnit.MICROS;
import static dev.inlay.schema.TimeUnit.NANOS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.RowCursor;
import dev.inlay.record.RecordType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Interval;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TimeZone;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a row writer takes beside plain values. */
@SuppressWarnings({"JavaUtilDate", "UnnecessaryStringBuilder"})
class RowValuesTest {
    sealed interface Shape {}

    record Circle(double radius) implements Shape {}

    record Dot() implements Shape {}

    enum Sign implements Shape {
        STAR
    }

    @TempDir
    Path folder;

    private int files;

    private Object stored(Type type, Object value) throws IOException {
        Path path = folder.resolve(files++ + ".parquet");
        RowWriter out = ParquetWriter.to(path).rows(Schema.of(optional("x", type)));
        try {
            out.set("x", value).endRow();
        } finally {
            out.commit();
        }
        try (ParquetReader file = ParquetReader.open(path);
                RowCursor row = file.scan().rows()) {
            assertThat(row.next()).isTrue();
            return row.get(0);
        }
    }

    private void assertRefused(Type type, Object value, String reason) {
        assertThatThrownBy(() -> stored(type, value))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("'x'", reason);
    }

    @Test
    void aRowTakesTheValuesOfARecordsComponents() throws IOException {
        record All(
                OffsetDateTime at,
                ZonedDateTime zoned,
                Duration took,
                Period term,
                YearMonth month,
                URI link,
                ByteBuffer bytes,
                OptionalLong some,
                Optional<List<Duration>> list,
                Optional<Circle> none,
                Circle circle,
                List<Shape> shapes) {}
        All all = new All(
                OffsetDateTime.parse("2024-01-01T10:00+02:00"),
                ZonedDateTime.parse("2024-01-01T10:00+01:00[Europe/Rome]"),
                Duration.ofNanos(-1),
                Period.of(0, 14, -1),
                YearMonth.of(2024, 2),
                URI.create("urn:a"),
                ByteBuffer.wrap(new byte[] {1, 2}, 1, 1),
                OptionalLong.of(5),
                Optional.of(List.of(Duration.ZERO)),
                Optional.empty(),
                new Circle(1),
                List.of(new Dot(), Sign.STAR, new Circle(2)));
        Path path = folder.resolve("all.parquet");

        try (RowWriter out =
                ParquetWriter.to(path).rows(RecordType.of(All.class).schema())) {
            out.write(Arrays.asList(
                    all.at,
                    all.zoned,
                    all.took,
                    all.term,
                    all.month,
                    all.link,
                    all.bytes,
                    all.some,
                    all.list,
                    all.none,
                    all.circle,
                    all.shapes));
            out.commit();
        }

        assertThat(ParquetReader.readAll(path, All.class)).containsExactly(all);
    }

    @Test
    void aSimplerColumnTakesAValueOnlyIfNothingIsLost() throws IOException {
        OffsetDateTime at = OffsetDateTime.parse("2024-01-01T10:00+02:00");

        assertThat(stored(Type.timestamp(MICROS), OffsetDateTime.parse("1970-01-01T00:00Z")))
                .isEqualTo(Instant.EPOCH);
        assertThat(stored(Type.string(), at)).isEqualTo("2024-01-01T10:00+02:00");
        assertThat(stored(Type.interval(), Duration.ofHours(25))).isEqualTo(new Interval(0, 1, 3_600_000));
        assertThat(stored(Type.interval(), Period.of(1, 2, 3))).isEqualTo(new Interval(14, 3, 0));
        assertThat(stored(Type.list(Type.string()), List.of(new StringBuilder("a"), CharBuffer.wrap("b"))))
                .isEqualTo(List.of("a", "b"));
        assertRefused(Type.timestamp(MICROS), at, "toInstant()");
        assertRefused(Type.interval(), Duration.ofNanos(1), "whole milliseconds");
        assertRefused(Type.int64(), Duration.ZERO, "cannot hold the Duration");
        assertRefused(Type.struct(optional("instant", Type.timestamp(MICROS))), at, "offset_seconds");
        assertRefused(Type.struct(optional("side", Type.float64())), new Circle(1), "Circle.radius");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTC", "America/Sao_Paulo", "Pacific/Kiritimati"})
    void sqlTimesKeepWhatTheyShowInAnyZone(String zone) throws IOException {
        TimeZone before = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        try {
            // São Paulo had no midnight on the second of these days, and the third is in the Julian calendar.
            for (String day : List.of("2024-03-01", "2018-11-04", "1000-01-01", "0001-01-01")) {
                assertThat(stored(Type.date(), Date.valueOf(day))).isEqualTo(LocalDate.parse(day));
            }
            Time time = new Time(Time.valueOf("23:59:58").getTime() + 250);
            assertThat(stored(Type.time(MICROS), time)).isEqualTo(LocalTime.parse("23:59:58.25"));
            LocalDateTime local = LocalDateTime.parse("1969-12-31T23:59:59.123456789");
            assertThat(stored(Type.localTimestamp(NANOS), Timestamp.valueOf(local)))
                    .isEqualTo(local);
            Instant instant = Instant.parse("1969-12-31T23:59:59.123456789Z");
            assertThat(stored(Type.timestamp(NANOS), Timestamp.from(instant))).isEqualTo(instant);
            assertThat(stored(Type.timestamp(MICROS), new java.util.Date(5))).isEqualTo(Instant.ofEpochMilli(5));

            assertRefused(Type.timestamp(MICROS), Timestamp.from(instant), "finer");
            assertRefused(Type.date(), new Date(Date.valueOf("2024-03-01").getTime() - 3_600_000), "pass a LocalDate");
            assertRefused(Type.date(), Date.valueOf("1500-02-29"), "Julian");
            assertRefused(Type.localTimestamp(MICROS), new java.util.Date(5), "cannot hold");
        } finally {
            TimeZone.setDefault(before);
        }
    }

    @Test
    void largeObjectsAndSqlArraysAreReadWhole() throws IOException, SQLException {
        assertThat(stored(Type.binary(), new SerialBlob(new byte[] {1, 2}))).isEqualTo(new byte[] {1, 2});
        assertThat(stored(Type.string(), new SerialClob("text".toCharArray()))).isEqualTo("text");
        assertThat(stored(Type.string(), new SerialClob(new char[0]))).isEqualTo("");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
            assertThat(stored(Type.list(Type.int32()), duck.createArrayOf("INTEGER", new Object[] {1, null})))
                    .isEqualTo(Arrays.asList(1, null));
        }
    }
}
