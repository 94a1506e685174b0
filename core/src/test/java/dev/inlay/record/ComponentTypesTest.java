package dev.inlay.record;

import static dev.inlay.record.Mapping.batchOf;
import static dev.inlay.record.Mapping.column;
import static dev.inlay.record.Mapping.read;
import static dev.inlay.record.Mapping.roundTrip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Interval;
import dev.inlay.vector.Values;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"ArrayRecordComponent", "NonApiType"})
class ComponentTypesTest {
    record Everything(
            @Unit(TimeUnit.NANOS) OffsetDateTime offset,
            List<@Unit(TimeUnit.NANOS) ZonedDateTime> zoned,
            Duration duration,
            Period period,
            YearMonth month,
            Map<URI, ByteBuffer> pages,
            OptionalInt small,
            OptionalLong large,
            List<OptionalDouble> fractions,
            Collection<String> names,
            SortedSet<Integer> sorted,
            EnumSet<DayOfWeek> days,
            NavigableMap<String, Long> counts,
            EnumMap<DayOfWeek, String> plans,
            ArrayList<String> concrete) {}

    @Property(seed = "15", tries = 20)
    void everyPartOfEveryTypeSurvives(@ForAll long seed) {
        Random random = new Random(seed);
        List<Everything> all =
                Stream.generate(() -> everything(random)).limit(20).toList();

        assertThat(roundTrip(Everything.class, all)).isEqualTo(all);
    }

    private static Everything everything(Random random) {
        Instant instant = Instant.ofEpochSecond(random.nextInt(), random.nextInt(1_000_000_000));
        ZonedDateTime repeatedHour = ZonedDateTime.parse("2024-10-27T02:30+02:00[Europe/Berlin]");
        byte[] bytes = new byte[random.nextInt(4)];
        random.nextBytes(bytes);
        DayOfWeek day = DayOfWeek.of(1 + random.nextInt(7));
        boolean some = random.nextBoolean();
        return new Everything(
                some ? null : instant.atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-64_800, 64_801))),
                Arrays.asList(
                        instant.atZone(ZoneId.of("Asia/Kathmandu")),
                        null,
                        repeatedHour,
                        repeatedHour.withLaterOffsetAtOverlap()),
                Duration.ofSeconds(random.nextLong(), random.nextInt(1_000_000_000)),
                Period.of(random.nextInt(), random.nextInt(), random.nextInt()),
                YearMonth.of(random.nextInt(-20_000, 20_000), 1 + random.nextInt(12)),
                Map.of(URI.create("urn:page:%C3%A4" + random.nextInt() + "#top"), ByteBuffer.wrap(bytes)),
                some ? OptionalInt.of(random.nextInt()) : OptionalInt.empty(),
                some ? OptionalLong.empty() : OptionalLong.of(random.nextLong()),
                List.of(OptionalDouble.empty(), OptionalDouble.of(random.nextDouble())),
                List.of("a", "a"),
                new TreeSet<>(random.ints(3).boxed().toList()),
                some ? EnumSet.noneOf(DayOfWeek.class) : EnumSet.of(day),
                new TreeMap<>(Map.of("b", random.nextLong(), "a", 1L)),
                new EnumMap<>(Map.of(day, "rest")),
                new ArrayList<>(Arrays.asList("x", null)));
    }

    @Test
    void arraysKeepTheirClassesAndNulls() {
        record Item(int id) {}
        record Box<T>(T[] values) {}
        record Holder(
                String[] names, Item[] items, int[][] grid, byte[][] blobs, Box<Long> box, ArrayDeque<String> queue) {}
        List<Holder> holders = List.of(
                new Holder(
                        new String[] {"a", null},
                        new Item[] {null, new Item(1)},
                        new int[][] {{1}, null, {}},
                        new byte[][] {{1, 2}},
                        new Box<>(new Long[] {1L}),
                        new ArrayDeque<>(List.of("q"))),
                new Holder(new String[0], null, null, null, null, null));

        List<Holder> read = roundTrip(Holder.class, holders);

        assertThat(read).usingRecursiveComparison().isEqualTo(holders);
        assertThat(read.get(0).box().values()).isInstanceOf(Long[].class);
    }

    @Test
    void aBufferGivesItsRemainingBytesAndStaysWhereItWas() {
        record Blob(ByteBuffer x) {}
        ByteBuffer buffer = ByteBuffer.allocateDirect(5)
                .put(new byte[] {1, 2, 3, 4, 5})
                .position(1)
                .limit(4)
                .asReadOnlyBuffer();

        List<Blob> read = roundTrip(Blob.class, List.of(new Blob(buffer), new Blob(buffer)));

        assertThat(buffer.position()).isEqualTo(1);
        assertThat(read).extracting(blob -> blob.x()).containsOnly(ByteBuffer.wrap(new byte[] {2, 3, 4}));
    }

    @Test
    void aComparatorIsRefusedSinceItCannotBeStored() {
        record Sorted(SortedSet<String> set, NavigableMap<String, String> map) {}
        record Unordered(SortedSet<Sorted> set) {}
        record Plain(Set<String> set) {}
        TreeSet<String> reversed = new TreeSet<>(Comparator.<String>reverseOrder());
        reversed.addAll(List.of("a", "b"));

        for (Sorted sorted :
                List.of(new Sorted(reversed, null), new Sorted(null, new TreeMap<>(String.CASE_INSENSITIVE_ORDER)))) {
            assertThatThrownBy(() -> batchOf(Sorted.class, List.of(sorted)))
                    .isInstanceOf(InvalidValueException.class)
                    .hasMessageContaining("has a comparator");
        }
        assertThatThrownBy(() -> RecordType.of(Unordered.class)).hasMessageContaining("is not Comparable");
        assertThat(roundTrip(Plain.class, List.of(new Plain(reversed))).get(0).set())
                .containsExactly("b", "a");
    }

    @Test
    void nanosecondsAreDroppedOnlyOnRequest() {
        record Strict(
                OffsetDateTime at, @Unit(TimeUnit.MILLIS) Duration took) {}
        record Cut(
                @Truncate OffsetDateTime at,
                @Truncate @Unit(TimeUnit.MILLIS) Duration took) {}
        OffsetDateTime at = OffsetDateTime.parse("2024-01-01T00:00:00.000001999+05:30");
        Duration took = Duration.ofNanos(2_000_001);

        for (Strict strict : List.of(new Strict(at, null), new Strict(null, took))) {
            assertThatThrownBy(() -> batchOf(Strict.class, List.of(strict)))
                    .isInstanceOf(InvalidValueException.class)
                    .hasMessageContainingAll("finer", "@Truncate");
        }
        assertThat(roundTrip(Cut.class, List.of(new Cut(at, took))))
                .containsExactly(new Cut(at.withNano(1000), Duration.ofMillis(2)));
        assertThat(Values.row(batchOf(Cut.class, List.of(new Cut(at, took))), 0))
                .containsEntry("took", 2L);
    }

    @Test
    void theColumnsOfOtherProgramsAreReadWhileNothingIsLost() {
        record At(OffsetDateTime x) {}
        record Took(Duration x) {}
        record Term(Period x) {}
        record Month(YearMonth x) {}

        assertThat(read(column(Type.timestamp(TimeUnit.MILLIS), Instant.EPOCH), At.class))
                .containsExactly(new At(Instant.EPOCH.atOffset(ZoneOffset.UTC)));
        assertThat(read(column(Type.string(), "2024-01-01T10:00+02:00"), At.class))
                .containsExactly(new At(OffsetDateTime.parse("2024-01-01T10:00+02:00")));
        assertThat(read(column(Type.interval(), new Interval(0, 1, 5)), Took.class))
                .containsExactly(new Took(Duration.ofDays(1).plusMillis(5)));
        assertThat(read(column(Type.interval(), new Interval(14, 3, 0)), Term.class))
                .containsExactly(new Term(Period.of(1, 2, 3)));
        Map.of(
                        Took.class, column(Type.interval(), null, new Interval(1, 0, 0)),
                        Term.class, column(Type.interval(), null, new Interval(0, 0, 1)),
                        Month.class, column(Type.date(), null, LocalDate.of(2024, 1, 2)),
                        At.class, column(Type.string(), null, "noon"))
                .forEach((type, batch) -> assertThatThrownBy(() -> read(batch, type))
                        .isInstanceOf(InvalidValueException.class)
                        .hasMessageStartingWith("Row 1, column 'x'"));
        assertThatThrownBy(() -> read(column(Type.int64(), 5), Took.class))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("@Unit");
    }
}
