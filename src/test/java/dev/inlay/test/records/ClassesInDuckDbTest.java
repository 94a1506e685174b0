package dev.inlay.test.records;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.reader.ParquetReader;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Beans, sealed types and the components that Parquet has no type for, as another engine sees and makes them. */
class ClassesInDuckDbTest {
    sealed interface Payment {}

    record Card(String number) implements Payment {}

    record Cash() implements Payment {}

    static class Booking {
        String desk;
        OffsetDateTime made;
        ZonedDateTime starts;
        Duration length;
        Period notice;
        YearMonth billed;
        URI link;
        ByteBuffer token;
        Payment[] payments;
        EnumSet<DayOfWeek> days;
        OptionalLong seat;
    }

    @TempDir
    Path folder;

    private static Booking booking() {
        Booking booking = new Booking();
        booking.desk = "north";
        booking.made = OffsetDateTime.parse("1970-01-01T05:30:01.000002+05:30");
        booking.starts = ZonedDateTime.parse("1970-01-01T01:00:03+01:00[Europe/Rome]");
        booking.length = Duration.ofSeconds(-2, 5);
        booking.notice = Period.of(1, 14, -3);
        booking.billed = YearMonth.of(2024, 2);
        booking.link = URI.create("urn:booking:1");
        booking.token = ByteBuffer.wrap(new byte[] {9, 1, 2}, 1, 2);
        booking.payments = new Payment[] {new Card("42"), new Cash()};
        booking.days = EnumSet.of(DayOfWeek.FRIDAY, DayOfWeek.MONDAY);
        booking.seat = OptionalLong.empty();
        return booking;
    }

    @Test
    void duckDbSeesEveryPart() throws IOException, SQLException {
        Path path = folder.resolve("bookings.parquet");
        ParquetWriter.to(path).writeAll(Booking.class, List.of(booking()));

        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement();
                ResultSet row = statement.executeQuery("""
                        SELECT concat_ws(' ', epoch_us(made.instant), made.offset_seconds, epoch_us(starts.instant),
                            starts.zone, length.seconds, length.nanos, notice.years, notice.months, notice.days, billed,
                            link, hex(token), payments[1].card.number, payments[2].cash, payments[2].card IS NULL,
                            days::VARCHAR, seat IS NULL)
                        FROM '""" + path + "'")) {
            assertThat(row.next()).isTrue();
            assertThat(row.getString(1))
                    .isEqualTo("1000002 19800 3000000 Europe/Rome -2 5 1 14 -3 2024-02-01 urn:booking:1 0102 42 true"
                            + " true [MONDAY, FRIDAY] true");
        }
    }

    @Test
    void duckDbsCopyAndItsOwnTypesAreReadBack() throws IOException, SQLException {
        record Own(OffsetDateTime stamp, Duration took, Period term) {}
        Path path = folder.resolve("bookings.parquet");
        Path copy = folder.resolve("copy.parquet");
        ParquetWriter.to(path).writeAll(Booking.class, List.of(booking()));
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("COPY (SELECT *, made.instant AS stamp, INTERVAL 90 MINUTE AS took,"
                    + " INTERVAL 14 MONTH AS term FROM '" + path + "') TO '" + copy + "'");
        }

        assertSameBooking(ParquetReader.readAll(copy, Booking.class));
        assertThat(ParquetReader.readAll(copy, Own.class))
                .containsExactly(new Own(
                        OffsetDateTime.parse("1970-01-01T00:00:01.000002Z"),
                        Duration.ofMinutes(90),
                        Period.of(1, 2, 0)));
    }

    @Test
    void aBeanGoesThroughAPartitionedDatasetAndAFilter() throws IOException {
        Booking other = booking();
        other.length = Duration.ofHours(1);
        DatasetWriter.to(folder).partitionBy("desk").writeAll(Booking.class, List.of(other, booking()));

        try (Dataset dataset = Dataset.open(folder)) {
            assertSameBooking(dataset.scan().where("length.seconds < 0").toList(Booking.class));
        }
    }

    private static void assertSameBooking(List<Booking> read) {
        assertThat(read).usingRecursiveComparison().isEqualTo(List.of(booking()));
    }
}
