package dev.inlay.vector;

import static dev.inlay.schema.TimeUnit.SECONDS_PER_DAY;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.Names;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One way to store a class for which Parquet has no type: as a struct of its parts, or as one simpler value. A form holds
 * a value whole or refuses it. Builders and object mapping both use the table here.
 */
@SuppressWarnings({"JavaDurationGetSecondsGetNano", "JavaPeriodGetDays"}) // The parts are taken one at a time.
public final class ValueForm {
    private static final long MILLIS_PER_DAY = SECONDS_PER_DAY * 1000L;

    /** The first form of each class holds the most, and is the one that is written by default. */
    private static final List<ValueForm> ALL = List.of(
            new ValueForm(
                    OffsetDateTime.class,
                    parts -> ((Instant) parts[0]).atOffset(ZoneOffset.ofTotalSeconds((Integer) parts[1])),
                    part("instant", Instant.class, OffsetDateTime::toInstant),
                    part(
                            "offset_seconds",
                            Integer.class,
                            (OffsetDateTime time) -> time.getOffset().getTotalSeconds())),
            single(
                    OffsetDateTime.class,
                    Instant.class,
                    time -> inUtc(time.toZonedDateTime()),
                    at -> at.atOffset(ZoneOffset.UTC)),
            text(OffsetDateTime.class, OffsetDateTime::parse),
            new ValueForm(
                    ZonedDateTime.class,
                    parts -> ((Instant) parts[0]).atZone(ZoneId.of((String) parts[1])),
                    part("instant", Instant.class, ZonedDateTime::toInstant),
                    part(
                            "zone",
                            String.class,
                            (ZonedDateTime time) -> time.getZone().getId())),
            single(ZonedDateTime.class, Instant.class, ValueForm::inUtc, at -> at.atZone(ZoneOffset.UTC)),
            text(ZonedDateTime.class, ZonedDateTime::parse),
            new ValueForm(
                    Duration.class,
                    parts -> Duration.ofSeconds((Long) parts[0], (Integer) parts[1]),
                    part("seconds", Long.class, Duration::getSeconds),
                    part("nanos", Integer.class, Duration::getNano)),
            single(Duration.class, Interval.class, ValueForm::intervalOf, ValueForm::toDuration),
            text(Duration.class, Duration::parse),
            new ValueForm(
                    Period.class,
                    parts -> Period.of((Integer) parts[0], (Integer) parts[1], (Integer) parts[2]),
                    part("years", Integer.class, Period::getYears),
                    part("months", Integer.class, Period::getMonths),
                    part("days", Integer.class, Period::getDays)),
            single(
                    Period.class,
                    Interval.class,
                    period -> new Interval(period.toTotalMonths(), period.getDays(), 0),
                    ValueForm::toPeriod),
            text(Period.class, Period::parse),
            single(YearMonth.class, LocalDate.class, month -> month.atDay(1), ValueForm::toMonth),
            // The text of a year above 9999 lacks the sign that parsing asks for.
            text(YearMonth.class, text -> YearMonth.parse(text.matches("\\d{5,}-.*") ? "+" + text : text)),
            text(URI.class, URI::create),
            single(ByteBuffer.class, byte[].class, ValueForm::remaining, ByteBuffer::wrap));

    /**
     * A field of the struct, or the whole stored value.
     *
     * @param getter throws {@link InvalidValueException} if the form cannot hold the object that it is given
     */
    public record Part(String name, Class<?> javaClass, Function<Object, Object> getter) {
        public ValueClass valueClass() {
            return Objects.requireNonNull(ValueClass.of(javaClass));
        }
    }

    private final Class<?> javaClass;
    private final Function<Object[], Object> assemble;
    private final List<Part> parts;

    private ValueForm(Class<?> javaClass, Function<Object[], Object> assemble, Part... parts) {
        this.javaClass = javaClass;
        this.assemble = assemble;
        this.parts = List.of(parts);
    }

    /** The forms of exactly this class, the default first; none for most classes. */
    public static List<ValueForm> of(Class<?> javaClass) {
        return Date.class.isAssignableFrom(javaClass)
                ? SqlObjects.forms(javaClass.asSubclass(Date.class))
                : ALL.stream().filter(form -> form.javaClass == javaClass).toList();
    }

    /** The plain value that stands for an object in a column of this type, or null if it has no such form. */
    static @Nullable Object plain(Object value, Type type) {
        for (ValueForm form : ALL) {
            Part first = form.parts.get(0);
            if (!form.javaClass.isInstance(value)) {
                continue;
            }
            if (form.isStruct() && type instanceof StructType) {
                return form.byName(value, type);
            } else if (!form.isStruct()
                    && type instanceof PrimitiveType column
                    && first.valueClass().canRead(column)) {
                return first.getter().apply(value);
            }
        }
        return null;
    }

    private Map<String, Object> byName(Object value, Type struct) {
        Names names = Names.of(struct.children());
        Map<String, Object> fields = new HashMap<>();
        for (Part part : parts) {
            if (names.find(part.name(), true) < 0) {
                throw new InvalidValueException("a struct for a " + javaClass.getSimpleName() + " needs the fields "
                        + parts.stream().map(Part::name).toList());
            }
            fields.put(part.name(), part.getter().apply(value));
        }
        return fields;
    }

    public boolean isStruct() {
        return parts.size() > 1;
    }

    public List<Part> parts() {
        return parts;
    }

    /** The object that has these values for its {@link #parts()}. It throws if there is none. */
    public Object assemble(Object... values) {
        return assemble.apply(values);
    }

    @SuppressWarnings("unchecked")
    private static <T, S> Part part(String name, Class<S> stored, Function<T, S> getter) {
        return new Part(name, stored, (Function<Object, Object>) getter);
    }

    static <T, S> ValueForm single(Class<T> type, Class<S> stored, Function<T, S> to, Function<S, T> from) {
        return new ValueForm(type, parts -> from.apply(stored.cast(parts[0])), part("value", stored, to));
    }

    private static <T> ValueForm text(Class<T> type, Function<String, T> parse) {
        return single(type, String.class, Object::toString, parse);
    }

    private static Instant inUtc(ZonedDateTime time) {
        if (!time.getZone().normalized().equals(ZoneOffset.UTC)) {
            throw new InvalidValueException("a timestamp would lose the zone of " + time
                    + ". Drop it with toInstant(), or keep it in a struct or a string");
        }
        return time.toInstant();
    }

    private static Interval intervalOf(Duration duration) {
        if (duration.isNegative() || duration.getNano() % 1_000_000 != 0) {
            throw new InvalidValueException("an interval holds whole milliseconds from 0 up, not " + duration);
        }
        long days = duration.toDays();
        return new Interval(0, days, duration.minusDays(days).toMillis());
    }

    private static Duration toDuration(Interval interval) {
        if (interval.months() != 0) {
            throw new InvalidValueException(interval + " has months, whose length varies");
        }
        return Duration.ofMillis(interval.days() * MILLIS_PER_DAY + interval.millis());
    }

    private static Period toPeriod(Interval interval) {
        if (interval.millis() != 0) {
            throw new InvalidValueException(interval + " has part of a day");
        }
        return Period.of(
                (int) (interval.months() / 12), (int) (interval.months() % 12), Math.toIntExact(interval.days()));
    }

    private static YearMonth toMonth(LocalDate date) {
        if (date.getDayOfMonth() != 1) {
            throw new InvalidValueException(date + " is not the first day of a month");
        }
        return YearMonth.from(date);
    }

    /** The bytes from the position to the limit, without moving either. */
    private static byte[] remaining(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }
}
