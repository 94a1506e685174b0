package dev.inlay.test.records;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.io.Storage;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.vector.Batch;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalendarTest {
    private record Moment(int id, LocalDate day, Instant at, LocalDateTime local) {}

    private static final Moment EVE = new Moment(
            1,
            LocalDate.of(1969, 12, 31),
            Instant.parse("1969-12-31T23:59:59.999999Z"),
            LocalDateTime.parse("1969-12-31T23:59:59.999999"));

    @Test
    void daysCountBackThroughThoseThatTheGregorianReformLeftOut(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("f");
        Moment skipped = new Moment(2, LocalDate.of(1582, 10, 10), Instant.parse("0001-01-01T00:00:00Z"), EVE.local());
        ParquetWriter.to(file).writeAll(Moment.class, List.of(EVE, skipped));

        try (ParquetReader reader = ParquetReader.open(file);
                BatchReader batches = reader.scan().batches()) {
            Batch batch = batches.iterator().next();
            assertThat(batch.ints("day").toArray()).containsExactly(-1, -141_432);
            assertThat(batch.longs("at").toArray()).containsExactly(-1, -62_135_596_800_000_000L);
            assertThat(batch.longs("local").toArray()).containsOnly(-1);
        }
        assertThat(ParquetReader.readAll(file, Moment.class)).containsExactly(EVE, skipped);
    }

    /** Turkish has another lower case of I, Arabic other digits, and Thai another era. */
    @ParameterizedTest
    @CsvSource({"tr-TR,Pacific/Kiritimati", "ar-EG-u-nu-arab,America/St_Johns", "th-TH-u-ca-buddhist,Asia/Kathmandu"})
    void theDefaultLocaleAndTimeZoneChangeNothing(String locale, String zone) throws IOException {
        Locale localeBefore = Locale.getDefault();
        TimeZone zoneBefore = TimeZone.getDefault();
        Locale.setDefault(Locale.forLanguageTag(locale));
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        try {
            Storage storage = Storage.inMemory();
            DatasetWriter.to(storage).partitionBy("MONTH(at)", "day").writeAll(Moment.class, List.of(EVE));
            try (Dataset dataset = Dataset.open(storage)) {
                assertThat(dataset.files().get(0).key())
                        .matches("at_month=1969-12/day=1969-12-31/part-[0-9a-f]+-000000\\.parquet");
                assertThat(dataset.scan()
                                .where("ID in (1) AND day is not null AND at = '1969-12-31 23:59:59.999999'")
                                .records(Moment.class))
                        .containsExactly(EVE);
            }
        } finally {
            Locale.setDefault(localeBefore);
            TimeZone.setDefault(zoneBefore);
        }
    }
}
