package dev.inlay.record;

import static dev.inlay.record.Mapping.batchOf;
import static dev.inlay.record.Mapping.column;
import static dev.inlay.record.Mapping.read;
import static dev.inlay.record.Mapping.roundTrip;
import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ArrayRecordComponent")
class ConvertersAndSchemasTest {
    record Money(long cents) {}

    record Job(Money pay, List<Money> bonuses, Map<Currency, Optional<Money>> limits) {}

    private static final RecordType<Job> JOBS = RecordType.of(Job.class)
            .with(Money.class, long.class, Money::cents, Money::new)
            .with(Currency.class, String.class, Currency::getCurrencyCode, Currency::getInstance);

    @Test
    void aConverterAppliesAtEveryDepthAndNeverSeesANull() {
        List<Job> jobs = List.of(
                new Job(
                        new Money(1),
                        Arrays.asList(null, new Money(2)),
                        Map.of(Currency.getInstance("EUR"), Optional.of(new Money(3)))),
                new Job(null, null, Map.of(Currency.getInstance("USD"), Optional.empty())));

        assertThat(JOBS.schema())
                .isEqualTo(Schema.of(
                        optional("pay", Type.int64()),
                        optional("bonuses", Type.list(Type.int64())),
                        optional("limits", Type.map(Type.string(), Type.int64()))));
        assertThat(roundTrip(JOBS, jobs)).isEqualTo(jobs);
        assertThatThrownBy(() -> RecordType.of(Job.class).schema())
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("Job.limits", "RecordType.of(Job.class).with(Currency.class");
    }

    @Test
    void annotationsReachThroughAConverterWhichMayStoreItsOwnClass() {
        record Price(@Decimal(precision = 6, scale = 2) Money amount, String code) {}
        RecordType<Price> type = RecordType.of(Price.class)
                .with(
                        Money.class,
                        BigDecimal.class,
                        money -> BigDecimal.valueOf(money.cents(), 2),
                        stored -> new Money(stored.unscaledValue().longValueExact()))
                .with(String.class, String.class, text -> text.toUpperCase(Locale.ROOT), text -> text);

        assertThat(type.schema().field("amount").type()).isEqualTo(Type.decimal(6, 2));
        assertThat(roundTrip(type, List.of(new Price(new Money(150), "eur"))))
                .containsExactly(new Price(new Money(150), "EUR"));
    }

    @Test
    void aConvertersExceptionNamesThePlace() {
        record Paid(Currency x) {}
        RecordType<Paid> type = RecordType.of(Paid.class)
                .with(
                        Currency.class,
                        String.class,
                        currency -> currency.getCurrencyCode().substring(9),
                        Currency::getInstance);

        assertThatThrownBy(() -> batchOf(type, List.of(new Paid(Currency.getInstance("EUR")))))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageStartingWith("Paid.x")
                .hasCauseInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> read(column(Type.string(), "EUR", "euro"), type))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageStartingWith("Row 1, column 'x'");
    }

    record Part(BigDecimal unitPrice, int[] sizes) {}

    record Sale(long saleId, UUID key, Instant at, OffsetDateTime seen, List<Part> parts) {}

    private static final Schema SALES = Schema.of(
            optional("extra", Type.string()),
            required(
                    "parts",
                    Type.list(Type.struct(
                            optional("sizes", Type.list(Type.integer(8, true))),
                            required("unit_price", Type.decimal(5, 2))))),
            optional("seen", Type.timestamp(TimeUnit.MILLIS)),
            optional("at", Type.timestamp(TimeUnit.NANOS)),
            optional("key", Type.uuid()),
            optional("SALE_ID", Type.int32()).withId(4));

    private static Sale sale(long id, int size, String seen) {
        return new Sale(
                id,
                new UUID(1, 2),
                Instant.ofEpochSecond(1, 1),
                OffsetDateTime.parse(seen),
                List.of(new Part(new BigDecimal("1.50"), new int[] {size})));
    }

    @Test
    void aSchemaStandsInForAnnotations() {
        RecordType<Sale> type = RecordType.of(Sale.class).withSchema(SALES);
        List<Sale> sales = List.of(sale(7, 3, "2024-01-01T00:00Z"));

        assertThat(type.schema()).isSameAs(SALES);
        assertThat(Values.row(batchOf(type, sales), 0))
                .containsEntry("SALE_ID", 7)
                .containsEntry("extra", null);
        assertThat(roundTrip(type, sales)).usingRecursiveComparison().isEqualTo(sales);
        for (Sale unfit : List.of(
                sale(1L << 40, 3, "2024-01-01T00:00Z"),
                sale(7, 300, "2024-01-01T00:00Z"),
                sale(7, 3, "2024-01-01T00:00+01:00"))) {
            assertThatThrownBy(() -> batchOf(type, List.of(unfit))).isInstanceOf(InvalidValueException.class);
        }
    }

    @Test
    void aSchemasIdsFindRenamedColumns() {
        record Old(@FieldId(4) long before) {}
        RecordType<Money> type = RecordType.of(Money.class)
                .withSchema(Schema.of(required("cents", Type.int64()).withId(4)));

        assertThat(read(batchOf(Old.class, List.of(new Old(9))), type)).containsExactly(new Money(9));
    }

    @Test
    void aSchemaThatDoesNotSuitIsRefusedBeforeAnyValue() {
        Map.of(
                        Schema.of(optional("cent", Type.int64())), "Money.cents has no field of its own",
                        Schema.of(optional("cents", Type.string())), "cannot be stored as the schema's",
                        Schema.of(optional("cents", Type.int64()), required("more", Type.bool())), "requires 'more'")
                .forEach((schema, message) -> assertThatThrownBy(() ->
                                RecordType.of(Money.class).withSchema(schema).schema())
                        .isInstanceOf(SchemaException.class)
                        .hasMessageContaining(message));
    }

    @Test
    void aRequiredComponentStaysSoUnderALaxerSchema() {
        record Named(@Required String x) {}
        RecordType<Named> type = RecordType.of(Named.class).withSchema(Schema.of(optional("x", Type.string())));

        assertThatThrownBy(() -> batchOf(type, List.of(new Named(null)))).hasMessage("Named.x cannot be null");
    }

    enum State {
        OPEN,
        @Fallback
        UNKNOWN,
        OTHER
    }

    @Test
    void unknownConstantsReadAsTheFallback() {
        record One(State x) {}
        record Many(Set<State> x) {}
        record Keyed(Map<State, Integer> x) {}

        assertThat(read(column(Type.string(), "OPEN", "NEW", null), One.class))
                .containsExactly(new One(State.OPEN), new One(State.UNKNOWN), new One(null));
        assertThat(read(column(Type.string(), "NEW"), RecordType.of(One.class).withFallback(State.OTHER)))
                .containsExactly(new One(State.OTHER));
        assertThat(read(column(Type.list(Type.string()), List.of("A", "B")), Many.class))
                .containsExactly(new Many(Set.of(State.UNKNOWN)));
        assertThatThrownBy(() ->
                        read(column(Type.map(Type.string(), Type.int32()), Map.of("A", 1, "B", 2)), Keyed.class))
                .hasMessageContaining("a value would be lost");
    }
}
