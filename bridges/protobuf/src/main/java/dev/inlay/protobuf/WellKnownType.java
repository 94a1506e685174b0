package dev.inlay.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.inlay.InvalidValueException;
import dev.inlay.vector.ValueClass;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The messages that one Parquet value can stand for. They are known by name, since descriptors may be copies. */
enum WellKnownType {
    /** {@code Int32Value} and its kin. */
    WRAPPER(null, "value"),
    TIMESTAMP(ValueClass.INSTANT, "seconds", "nanos"),
    DATE(ValueClass.DATE, "year", "month", "day"),
    TIME_OF_DAY(ValueClass.TIME, "hours", "minutes", "seconds", "nanos");

    private static final long FIRST_SECOND = -62_135_596_800L;
    private static final long LAST_SECOND = 253_402_300_799L;
    private static final Set<String> WRAPPERS = Stream.of(
                    "Double", "Float", "Int64", "UInt64", "Int32", "UInt32", "Bool", "String", "Bytes")
            .map(kind -> "google.protobuf." + kind + "Value")
            .collect(Collectors.toUnmodifiableSet());

    /** What a column of such values is read as; null for a wrapper, whose field decides. */
    final @Nullable ValueClass valueClass;

    @SuppressWarnings("ImmutableEnumChecker") // The list cannot change.
    final List<String> fieldNames;

    WellKnownType(@Nullable ValueClass valueClass, String... fieldNames) {
        this.valueClass = valueClass;
        this.fieldNames = List.of(fieldNames);
    }

    static @Nullable WellKnownType of(Descriptor type) {
        WellKnownType known = switch (type.getFullName()) {
            case "google.protobuf.Timestamp" -> TIMESTAMP;
            case "google.type.Date" -> DATE;
            case "google.type.TimeOfDay" -> TIME_OF_DAY;
            default -> WRAPPERS.contains(type.getFullName()) ? WRAPPER : null;
        };
        List<String> names =
                type.getFields().stream().map(FieldDescriptor::getName).toList();
        return known != null && known.fieldNames.equals(names) ? known : null;
    }

    /** Whether the fields are those of a valid {@code Timestamp}, which lies in the years 1 to 9999. */
    static boolean isTimestamp(long seconds, int nanos) {
        return seconds >= FIRST_SECOND && seconds <= LAST_SECOND && nanos >= 0 && nanos < 1_000_000_000;
    }

    /** Sets {@code fields[n][index]} to the value of each field of the message for an instant, a date or a time. */
    static void split(Object value, long[][] fields, int index) {
        if (value instanceof Instant instant && isTimestamp(instant.getEpochSecond(), instant.getNano())) {
            fields[0][index] = instant.getEpochSecond();
            fields[1][index] = instant.getNano();
        } else if (value instanceof LocalDate date && date.getYear() >= 1 && date.getYear() <= 9999) {
            fields[0][index] = date.getYear();
            fields[1][index] = date.getMonthValue();
            fields[2][index] = date.getDayOfMonth();
        } else if (value instanceof LocalTime time) {
            fields[0][index] = time.getHour();
            fields[1][index] = time.getMinute();
            fields[2][index] = time.getSecond();
            fields[3][index] = time.getNano();
        } else {
            throw new InvalidValueException(value + " is outside the years 1 to 9999 of Protocol Buffers");
        }
    }
}
