package dev.inlay.record;

import static dev.inlay.record.Mapping.batchOf;
import static dev.inlay.record.Mapping.read;
import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RecordTypeTest {
    enum Color {
        RED,
        GREEN
    }

    record Inner(short number, @Required Color color, UUID id) {}

    record Middle(Inner inner, List<Optional<Inner>> list) {}

    record Outer(long id, Middle middle, Map<String, List<Middle>> map) {}

    @Test
    void annotationsShapeTheSchema() {
        @SuppressWarnings("ArrayRecordComponent")
        record Annotated(
                @Name("the id") @FieldId(7) long id,
                @Required String name,
                @Decimal(precision = 9, scale = 2) Optional<BigDecimal> price,
                Map<@NativeUuid UUID, UUID> ids,
                List<@Required @Unit(TimeUnit.NANOS) Instant> times,
                Set<? extends Color> colors,
                float[] embedding) {}

        assertThat(RecordType.of(Annotated.class).schema())
                .isEqualTo(Schema.of(
                        required("the id", Type.int64()).withId(7),
                        required("name", Type.string()),
                        optional("price", Type.decimal(9, 2)),
                        optional("ids", Type.map(Type.uuid(), Type.string())),
                        optional("times", Type.listOfRequired(Type.timestamp(TimeUnit.NANOS))),
                        optional("colors", Type.list(Type.string())),
                        optional("embedding", Type.listOfRequired(Type.float32()))));
    }

    @Test
    void aClassIsCompiledOnce() {
        assertThat(RecordType.of(Outer.class)).isSameAs(RecordType.of(Outer.class));
    }

    @Property(seed = "4", tries = 50)
    void nullsAndEmptiesSurviveAtEveryDepth(@ForAll long seed) {
        Random random = new Random(seed);
        Supplier<Inner> inner = sometimesNull(
                random,
                () -> new Inner((short) random.nextInt(), Color.values()[random.nextInt(2)], new UUID(seed, 1)));
        Supplier<List<Optional<Inner>>> list =
                sometimesNull(random, () -> some(random, () -> Optional.ofNullable(inner.get())));
        Supplier<Middle> middle = sometimesNull(random, () -> new Middle(inner.get(), list.get()));
        Supplier<Map<String, List<Middle>>> map =
                sometimesNull(random, () -> Map.of("a", some(random, middle), "b", some(random, middle)));
        List<Outer> records = Stream.generate(() -> new Outer(random.nextLong(), middle.get(), map.get()))
                .limit(90)
                .toList();

        assertThat(read(batchOf(Outer.class, records), Outer.class)).isEqualTo(records);
    }

    private static <T> Supplier<T> sometimesNull(Random random, Supplier<T> values) {
        return () -> random.nextInt(4) == 0 ? null : values.get();
    }

    private static <T> List<T> some(Random random, Supplier<T> values) {
        return Stream.generate(values).limit(random.nextInt(3)).toList();
    }

    @Test
    void aRejectedRecordLeavesNothingBehind() {
        record Tagged(String name, List<Inner> inners) {}
        RecordType<Tagged> type = RecordType.of(Tagged.class);
        BatchBuilder builder = new BatchBuilder(type.schema());
        Inner good = new Inner((short) 1, Color.RED, null);
        Tagged bad = new Tagged(null, Arrays.asList(null, good, new Inner((short) 2, null, null)));
        Tagged kept = new Tagged("kept", List.of(good));

        type.append(kept, builder);
        assertThatThrownBy(() -> type.append(bad, builder))
                .isInstanceOf(InvalidValueException.class)
                .hasMessage("Column 'inners.element.color': null in a required column");
        assertThatThrownBy(() -> type.append(null, builder)).isInstanceOf(InvalidValueException.class);
        type.append(kept, builder);

        assertThat(read(builder.build(), Tagged.class)).containsExactly(kept, kept);
    }

    @Test
    void aTimeFinerThanItsColumnNamesTheWaysOut() {
        record Strict(Instant at) {}
        record Cut(
                @Truncate Instant at,
                @Truncate @Unit(TimeUnit.MILLIS) List<LocalTime> times,
                @Truncate LocalDateTime local) {}
        Instant fine = Instant.parse("1969-12-31T23:59:59.123456789Z");

        assertThatThrownBy(() -> batchOf(Strict.class, List.of(new Strict(fine))))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("'at'", "@Truncate", "withTimeTruncation", "@Unit(TimeUnit.NANOS)");
        Cut cut =
                new Cut(fine, Arrays.asList(LocalTime.MAX, null), LocalDateTime.parse("2020-01-01T00:00:00.000000999"));
        assertThat(read(batchOf(Cut.class, List.of(cut)), Cut.class))
                .containsExactly(new Cut(
                        Instant.parse("1969-12-31T23:59:59.123456Z"),
                        Arrays.asList(LocalTime.parse("23:59:59.999"), null),
                        LocalDateTime.parse("2020-01-01T00:00")));
    }

    @Test
    void whatCannotBeMappedFailsAtOnceNamingTheComponent() {
        record Tree(List<Tree> children) {}
        record Raw(Map<String, List<?>> names) {}
        record Generic<T>(T value) {}
        record Misplaced(@Decimal(precision = 3) double price) {}
        record Missing(@MayBeMissing int count) {}
        record Twice(int a, @Name("a") int b) {}
        record Doubly(Optional<Optional<String>> text) {}
        record Digits(@Decimal(precision = 2, scale = 3) BigDecimal price) {}

        Map.of(
                        Tree.class, "Tree.children makes Tree contain itself",
                        Raw.class, "Raw.names: java.lang.Object cannot be mapped",
                        Generic.class, "Generic.value: T cannot be mapped",
                        Misplaced.class, "Misplaced.price: @Decimal means nothing",
                        Missing.class, "Missing.count: @MayBeMissing needs",
                        Twice.class, "Twice.b has the same column name",
                        Doubly.class, "Doubly.text: an Optional",
                        Digits.class, "Digits.price: DECIMAL(2,3)",
                        String.class, "java.lang.String is not a record")
                .forEach((type, message) -> assertThatThrownBy(
                                () -> RecordType.of(type).schema())
                        .isInstanceOf(SchemaException.class)
                        .hasMessageStartingWith(message));
    }

    @Test
    void aBigDecimalNeedsItsDigitsOnlyToBeWritten() {
        record Price(BigDecimal x) {}
        assertThatThrownBy(() -> RecordType.of(Price.class).schema())
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("Price.x", "@Decimal");
        assertThat(read(Mapping.column(Type.decimal(4, 1), 3), Price.class))
                .containsExactly(new Price(new BigDecimal("3.0")));
    }
}
