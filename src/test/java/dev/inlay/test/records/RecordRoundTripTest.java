package dev.inlay.test.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.reader.ParquetReader;
import dev.inlay.record.Decimal;
import dev.inlay.record.NativeUuid;
import dev.inlay.record.Required;
import dev.inlay.record.Unit;
import dev.inlay.schema.TimeUnit;
import dev.inlay.vector.Interval;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RecordWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("ArrayRecordComponent")
class RecordRoundTripTest {
    @TempDir
    Path folder;

    private Path path;

    record Named(long id, @Required String name) {}

    @BeforeEach
    void choosePath() {
        path = folder.resolve("records.parquet");
    }

    private <T> void assertRoundTrip(Class<T> type, List<T> records) throws IOException {
        ParquetWriter.to(path).writeAll(type, records);
        assertThat(ParquetReader.readAll(path, type))
                .usingRecursiveComparison()
                .withComparatorForType(Float::compare, Float.class)
                .isEqualTo(records);
    }

    @Test
    void primitivesAndBoxesKeepTheirExtremes() throws IOException {
        record Plain(boolean z, byte b, short s, char c, int i, long l, float f, double d) {}
        record Boxed(Plain plain, Boolean z, Byte b, Short s, Character c, Integer i, Long l, Float f, Double d) {}
        Plain least = new Plain(
                false,
                Byte.MIN_VALUE,
                Short.MIN_VALUE,
                '\0',
                Integer.MIN_VALUE,
                Long.MIN_VALUE,
                -0f,
                Double.NEGATIVE_INFINITY);
        assertRoundTrip(
                Boxed.class,
                List.of(
                        new Boxed(least, null, null, null, null, null, null, null, null),
                        new Boxed(
                                null,
                                true,
                                Byte.MAX_VALUE,
                                Short.MAX_VALUE,
                                Character.MAX_VALUE,
                                Integer.MAX_VALUE,
                                Long.MAX_VALUE,
                                Float.NaN,
                                Double.MIN_VALUE)));
    }

    @Test
    void textBytesAndNumbersComeBackExactly() throws IOException {
        record Values(
                String text,
                byte[] bytes,
                DayOfWeek day,
                @Decimal(precision = 9, scale = 2) BigDecimal small,
                @Decimal(precision = 38, scale = 10) BigDecimal wide,
                BigInteger whole,
                UUID textual,
                @NativeUuid UUID packed) {}
        Values full = new Values(
                "città 😀",
                new byte[] {0, -1},
                DayOfWeek.SUNDAY,
                new BigDecimal("-9999999.99"),
                new BigDecimal("-0.0000000001"),
                BigInteger.TEN.pow(38).subtract(BigInteger.ONE),
                new UUID(-1, 1),
                new UUID(1, -1));
        List<Values> records = new ArrayList<>(Collections.nCopies(100, full));
        records.add(new Values("", new byte[0], null, null, null, null, null, null));
        assertRoundTrip(Values.class, records);
    }

    @Test
    void timesComeBackInEveryUnit() throws IOException {
        record Times(
                LocalDate date,
                LocalTime time,
                @Unit(TimeUnit.MILLIS) LocalTime coarseTime,
                LocalDateTime local,
                Instant instant,
                @Unit(TimeUnit.NANOS) Instant fine,
                Interval interval) {}
        assertRoundTrip(
                Times.class,
                List.of(
                        new Times(
                                LocalDate.of(1, 1, 1),
                                LocalTime.parse("23:59:59.999999"),
                                LocalTime.parse("00:00:00.001"),
                                LocalDateTime.parse("9999-12-31T23:59:59.999999"),
                                Instant.parse("0001-01-01T00:00:00.000001Z"),
                                Instant.parse("1969-12-31T23:59:59.999999999Z"),
                                new Interval(1, 2, 3)),
                        new Times(null, null, null, null, null, null, null)));
    }

    @Test
    void nullCollectionsEmptyOnesAndNullElementsStayDistinct() throws IOException {
        record Nested(List<List<Named>> lists, Set<String> set, Map<Named, List<Integer>> map, Optional<Named> maybe) {}
        Named ada = new Named(1, "Ada");
        List<Nested> records = List.of(
                new Nested(null, null, null, Optional.empty()),
                new Nested(List.of(), Set.of(), Map.of(), Optional.of(ada)),
                new Nested(
                        Arrays.asList(null, List.of(), Arrays.asList(ada, null)),
                        Set.of("a", "b"),
                        Map.of(ada, Arrays.asList(1, null), new Named(2, "Bo"), List.of()),
                        Optional.empty()));
        ParquetWriter.to(path).writeAll(Nested.class, records);
        assertThat(ParquetReader.readAll(path, Nested.class)).isEqualTo(records);
    }

    @Test
    void arraysOfEveryPrimitiveComeBack() throws IOException {
        record Vectors(boolean[] z, short[] s, char[] c, int[] i, long[] l, float[] f, double[] d) {}
        assertRoundTrip(
                Vectors.class,
                List.of(
                        new Vectors(null, null, null, null, null, new float[0], null),
                        new Vectors(
                                new boolean[] {true, false},
                                new short[] {-1},
                                new char[] {65535},
                                new int[] {1, 2},
                                new long[] {3},
                                new float[] {0.1f, -0f},
                                new double[] {0.1}),
                        new Vectors(null, new short[] {7}, null, null, null, new float[] {4}, null)));
    }

    @Test
    void rejectedRecordsLeaveTheWriterUsableAcrossBatches() throws IOException {
        List<Named> accepted = new ArrayList<>();
        try (RecordWriter<Named> out = ParquetWriter.to(path).records(Named.class)) {
            for (long id = 0; id < 10_000; id++) {
                Named record = new Named(id, id % 97 == 0 ? null : id % 89 == 0 ? "x" + (char) 0xDC00 : "n" + id);
                if (id % 97 == 0 || id % 89 == 0) {
                    assertThatThrownBy(() -> out.write(record)).isInstanceOf(InvalidValueException.class);
                } else {
                    out.write(record);
                    accepted.add(record);
                }
            }
            out.commit();
        }
        assertThat(ParquetReader.readAll(path, Named.class)).isEqualTo(accepted);
    }

    @Test
    void writeAllPublishesNothingWhenARecordOrItsSourceFails() {
        List<Named> invalid = List.of(new Named(0, "a"), new Named(1, null));
        Stream<Named> failing = LongStream.range(0, 9000).mapToObj(id -> new Named(id, "n" + 1 / (8999 - id)));

        assertThatThrownBy(() -> ParquetWriter.to(path).writeAll(Named.class, invalid))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageStartingWith("Record 1: Column 'name'")
                .hasNoSuppressedExceptions();
        assertThatThrownBy(() -> ParquetWriter.to(path).writeAll(Named.class, failing))
                .isInstanceOf(ArithmeticException.class);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aClassThatCannotBeWrittenCreatesNoFile() {
        record Price(BigDecimal amount) {}
        assertThatThrownBy(() -> ParquetWriter.to(path).records(Price.class)).isInstanceOf(SchemaException.class);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void closingWithoutCommitThrowsAndAnEndedWriterTakesNoRecords() throws IOException {
        RecordWriter<Named> forgotten = ParquetWriter.to(path).records(Named.class);
        forgotten.write(new Named(1, "a"));
        assertThatThrownBy(forgotten::close).isInstanceOf(IllegalStateException.class);
        assertThat(folder).isEmptyDirectory();

        try (RecordWriter<Named> committed = ParquetWriter.to(path).records(Named.class)) {
            committed.commit();
            assertThatThrownBy(() -> committed.write(new Named(2, "b"))).isInstanceOf(IllegalStateException.class);
        }
        assertThat(ParquetReader.readAll(path, Named.class)).isEmpty();
    }

    @Test
    void theWriteOptionTruncatesEveryTime() throws IOException {
        record Event(Instant at) {}
        WriteOptions options = WriteOptions.defaults().withTimeTruncation(true);
        ParquetWriter.to(path, options).writeAll(Event.class, List.of(new Event(Instant.ofEpochSecond(1, 1999))));

        assertThat(ParquetReader.readAll(path, Event.class)).containsExactly(new Event(Instant.ofEpochSecond(1, 1000)));
    }
}
