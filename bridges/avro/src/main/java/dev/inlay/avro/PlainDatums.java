package dev.inlay.avro;

import dev.inlay.record.PlainCollections;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.avro.generic.GenericData;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a datum consists of Avro's generic objects and the JDK's, so that reading it runs no code of the
 * application. It goes by exact class, since a subclass could override anything.
 */
final class PlainDatums {
    /** A datum that contains itself ends here. */
    private static final int MOST_LEVELS = 64;

    private static final Set<Class<?>> RARER_LEAVES = Set.of(
            Boolean.class,
            Float.class,
            Short.class,
            Byte.class,
            byte[].class,
            GenericData.EnumSymbol.class,
            BigDecimal.class,
            UUID.class,
            Instant.class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class);

    private PlainDatums() {}

    static boolean isPlain(Object datum) {
        return isPlain(datum, MOST_LEVELS);
    }

    private static boolean isPlain(@Nullable Object datum, int levels) {
        if (datum == null) {
            return true;
        }
        Class<?> type = datum.getClass();
        return type == Long.class
                || type == Integer.class
                || type == Utf8.class
                || type == String.class
                || type == Double.class
                || type == GenericData.Fixed.class
                || (levels > 0 && isPlainOther(datum, type, levels - 1));
    }

    private static boolean isPlainOther(Object datum, Class<?> type, int levels) {
        if (type == GenericData.Record.class) {
            GenericData.Record record = (GenericData.Record) datum;
            for (int i = 0, size = record.getSchema().getFields().size(); i < size; i++) {
                if (!isPlain(record.get(i), levels)) {
                    return false;
                }
            }
            return true;
        } else if (datum instanceof Collection<?> elements) {
            return (type == GenericData.Array.class || PlainCollections.isPlain(datum)) && arePlain(elements, levels);
        } else if (datum instanceof Map<?, ?> map) {
            return PlainCollections.isPlain(map) && arePlain(map.keySet(), levels) && arePlain(map.values(), levels);
        }
        // Only the JDK can extend ByteBuffer, but a direct one may be confined to its thread.
        return (datum instanceof ByteBuffer bytes && !bytes.isDirect()) || RARER_LEAVES.contains(type);
    }

    private static boolean arePlain(Collection<?> datums, int levels) {
        for (Object datum : datums) {
            if (!isPlain(datum, levels)) {
                return false;
            }
        }
        return true;
    }
}
