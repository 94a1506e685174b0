package dev.inlay.avro;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Set;
import java.util.UUID;
import org.apache.avro.generic.GenericData;
import org.apache.avro.util.Utf8;

/**
 * Proves that a record consists of Avro's generic objects and the JDK's, so that reading it runs no code of the
 * application. It goes by exact class, since a subclass could override anything. Records with inner records, arrays or
 * maps never qualify: on two cores, walking them twice costs more than the second thread gains.
 */
final class PlainDatums {
    private static final Set<Class<?>> RARER_CLASSES = Set.of(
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
        if (datum.getClass() != GenericData.Record.class) {
            return false;
        }
        GenericData.Record record = (GenericData.Record) datum;
        for (int i = 0, size = record.getSchema().getFields().size(); i < size; i++) {
            Object value = record.get(i);
            if (value != null && !isPlainValue(value)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isPlainValue(Object value) {
        Class<?> type = value.getClass();
        // Only the JDK can extend ByteBuffer, but a direct one may be confined to its thread.
        return type == Long.class
                || type == Integer.class
                || type == Utf8.class
                || type == String.class
                || type == Double.class
                || type == GenericData.Fixed.class
                || (value instanceof ByteBuffer bytes ? !bytes.isDirect() : RARER_CLASSES.contains(type));
    }
}
