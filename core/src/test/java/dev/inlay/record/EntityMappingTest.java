package dev.inlay.record;

import static dev.inlay.record.Mapping.batchOf;
import static dev.inlay.record.Mapping.column;
import static dev.inlay.record.Mapping.read;
import static dev.inlay.record.Mapping.roundTrip;
import static dev.inlay.schema.TimeUnit.MICROS;
import static dev.inlay.schema.TimeUnit.MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Type;
import dev.inlay.vector.Values;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Classes as applications with a database have them: extra accessors, final collections, proxies and old dates. */
@SuppressWarnings({"UnusedVariable", "UnusedMethod", "FieldCanBeFinal", "JavaUtilDate", "UndefinedEquals"})
class EntityMappingTest {
    private static <T> Map<String, Object> stored(Class<T> type, T object) {
        return Values.row(batchOf(type, List.of(object)), 0);
    }

    private static <T> T again(Class<T> type, T object) {
        return roundTrip(type, List.of(object)).get(0);
    }

    static class Halves {
        private int high;
        private int low;

        public long getWhole() {
            return upper() + low;
        }

        private long upper() {
            return high * 1000L;
        }

        public void setWhole(long whole) {
            high = (int) (whole / 1000);
            low = (int) (whole % 1000);
        }
    }

    static class Aliased {
        public String email;
        private String secret;

        public String getLogin() {
            return email;
        }

        public void setLogin(String login) {
            email = login;
        }
    }

    @Test
    void aPrivateFieldIsLeftOutOnlyIfAGetterReadsIt() {
        Halves halves = new Halves();
        halves.setWhole(12_345);

        assertThat(again(Halves.class, halves).getWhole()).isEqualTo(12_345);
        assertThatThrownBy(() -> RecordType.of(Aliased.class))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("Aliased.secret is a private field without a getter");
    }

    static class Link {
        private String url;

        Link(String url) {
            this.url = url;
        }

        public String getURL() {
            return url;
        }

        public void setURL(String url) {
            this.url = url;
        }
    }

    @Test
    void anAcronymMakesOneColumn() {
        assertThat(stored(Link.class, new Link("a"))).isEqualTo(Map.of("url", "a"));
    }

    static class Invoice {
        private long amount = 100;
        private Boolean paid;
        private Boolean sent;

        public long amount() {
            return amount + 19;
        }

        public long getAmount() {
            return amount;
        }

        public boolean isPaid() {
            return paid != null && paid;
        }

        public Boolean getPaid() {
            return paid;
        }

        public void setPaid(Boolean paid) {
            this.paid = paid;
        }

        public boolean isSent() {
            return sent == null || sent;
        }

        public void setSent(Boolean sent) {
            this.sent = sent;
        }
    }

    @Test
    void ofSeveralGettersTheOneThatKeepsTheValueIsCalled() {
        assertThat(again(Invoice.class, new Invoice()))
                .usingRecursiveComparison()
                .isEqualTo(new Invoice());
        assertThat(stored(Invoice.class, new Invoice()))
                .containsEntry("paid", null)
                .containsEntry("sent", null);
    }

    static class Audited {
        private int version;
        private long updated;
        private String name;
        int usd$;

        public int getVersion() {
            return version;
        }

        public long getUpdated() {
            return updated;
        }

        public Audited setUpdated(long updated) {
            this.updated = updated;
            return this;
        }

        public void setName(String name) {
            this.name = name;
            version++;
            updated = 99;
        }
    }

    @Test
    void aSetterDoesNotOverwriteOtherProperties() {
        Audited audited = new Audited();
        audited.setName("a");
        audited.setUpdated(5).usd$ = 7;

        assertThat(again(Audited.class, audited)).usingRecursiveComparison().isEqualTo(audited);
    }

    static class Login {
        private String password;

        protected Login() {}

        Login(@Name("password") String password) {
            this.password = "hash of " + password;
        }
    }

    static class Fee {
        long cents;

        Fee(@Name("cents") long cents) {
            this.cents = cents + 30;
        }
    }

    @Test
    void aConstructorThatMayChangeItsArgumentDoesNotDoSoTwice() {
        assertThat(again(Fee.class, new Fee(100)).cents).isEqualTo(130);
        assertThat(again(Login.class, new Login("x")).password).isEqualTo("hash of x");
    }

    static final class Trip {
        private final String from;
        private final String to;
        private final long meters;
        private final List<String> stops;

        private Trip(Builder builder) {
            to = Objects.requireNonNull(builder.end, "end");
            from = builder.start;
            meters = builder.meters;
            stops = List.copyOf(builder.stops);
        }

        public String getFrom() {
            return from;
        }

        public String getTo() {
            return to;
        }

        public long getMeters() {
            return meters;
        }

        public List<String> getStops() {
            return stops;
        }

        static final class Builder {
            private String start = "home";
            private String end;
            private long meters;
            private final List<String> stops = new ArrayList<>();
        }
    }

    static final class Doubled {
        final String end;
        final long meters;

        Doubled(Trip.Builder builder) {
            end = builder.end;
            meters = 2 * builder.meters;
        }
    }

    @Test
    void aClassIsMadeThroughItsBuilderIfThatCopiesEachField() {
        Trip.Builder builder = new Trip.Builder();
        builder.start = null;
        builder.end = "Rome";
        builder.meters = 5;
        builder.stops.add("Pisa");

        assertThat(again(Trip.class, new Trip(builder)))
                .usingRecursiveComparison()
                .isEqualTo(new Trip(builder));
        assertThatThrownBy(() -> RecordType.of(Doubled.class)).hasMessageContaining("cannot be constructed");
    }

    static class Cart {
        private final List<String> items = new ArrayList<>(List.of("gift"));
        final Map<String, Integer> counts = new HashMap<>();
        final List<String> currencies = List.of("EUR");

        public List<String> getItems() {
            return List.copyOf(items);
        }
    }

    @Test
    void aFinalCollectionIsFilled() {
        Cart cart = new Cart();
        cart.items.set(0, "book");
        cart.counts.put("book", 2);

        assertThat(again(Cart.class, cart)).usingRecursiveComparison().isEqualTo(cart);
        assertThat(RecordType.of(Cart.class).schema().fields()).noneMatch(Field::nullable);
    }

    static class Noted {
        private String note;

        public Optional<String> getNote() {
            return Optional.ofNullable(note);
        }

        public void setNote(String note) {
            this.note = note;
        }
    }

    static final class NotedProxy extends Noted {
        private final Noted $$target = new Noted();

        @Override
        public Optional<String> getNote() {
            return $$target.getNote();
        }
    }

    static final class HalvesProxy extends Halves {
        private final Halves $$target = new Halves();

        @Override
        public long getWhole() {
            return $$target.getWhole();
        }
    }

    @Test
    void aProxyIsWrittenOnlyThroughGetters() {
        HalvesProxy proxy = new HalvesProxy();
        proxy.$$target.setWhole(7);

        assertThat(stored(Halves.class, proxy)).isEqualTo(Map.of("whole", 7L));
        assertThatThrownBy(() -> stored(Noted.class, new NotedProxy()))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("is a proxy, whose field 'note'");
    }

    @Test
    void datesOfJavaUtilAndJavaSqlAreComponents() {
        record Old(Date seen, Timestamp at, java.sql.Date day, Time time) {}
        Old old = new Old(
                new Date(-1001),
                Timestamp.valueOf("1969-03-01 10:00:00.123456"),
                java.sql.Date.valueOf("2024-02-29"),
                new Time(Time.valueOf("23:59:58").getTime() + 5));
        List<Old> all = List.of(old, new Old(null, null, null, null));

        assertThat(roundTrip(Old.class, all)).isEqualTo(all);
        assertThat(stored(Old.class, old)).containsEntry("day", LocalDate.of(2024, 2, 29));
        assertThat(RecordType.of(Old.class).schema().fields())
                .extracting(Field::type)
                .containsExactly(Type.timestamp(MILLIS), Type.timestamp(MICROS), Type.date(), Type.time(MILLIS));
    }

    @Test
    void anOldDateLosesNoDigitUnasked() {
        record Seen(Date x) {}
        record Cut(@Truncate Date x) {}
        record Day(java.sql.Date x) {}
        record At(Timestamp x) {}
        Instant fine = Instant.ofEpochSecond(0, 1_001_000);

        assertThat(again(Seen.class, new Seen(new java.sql.Date(5)))).isEqualTo(new Seen(new Date(5)));
        assertThat(again(Cut.class, new Cut(Timestamp.from(fine)))).isEqualTo(new Cut(new Date(1)));
        assertThat(read(column(Type.localTimestamp(MICROS), LocalDateTime.of(2024, 1, 2, 3, 4)), At.class))
                .containsExactly(new At(Timestamp.valueOf("2024-01-02 03:04:00")));
        assertThatThrownBy(() -> stored(Seen.class, new Seen(Timestamp.from(fine))))
                .isInstanceOf(InvalidValueException.class);
        assertThatThrownBy(() -> read(column(Type.timestamp(MICROS), fine), Seen.class))
                .hasMessageContaining("exactly");
        assertThatThrownBy(() -> read(column(Type.date(), LocalDate.of(1582, 10, 10)), Day.class))
                .hasMessageContaining("exactly");
    }
}
