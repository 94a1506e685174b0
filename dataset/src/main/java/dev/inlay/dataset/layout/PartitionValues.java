package dev.inlay.dataset.layout;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.Field;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ValueClass;
import dev.inlay.vector.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Partition values as text and back, and the type that unlabelled text gets. */
public final class PartitionValues {
    private PartitionValues() {}

    /** Whether values of the type have a text that reads back exactly. */
    public static boolean supports(Type type) {
        return type instanceof PrimitiveType primitive
                && primitive.logical() != LogicalType.Simple.UNKNOWN
                && ValueClass.of(primitive).hasText();
    }

    public static @Nullable String text(Type type, ColumnVector vector, int row) {
        Object value = Values.get(type, vector, row);
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof LocalDateTime local) {
            return text(local);
        } else if (value instanceof Instant instant) {
            return text(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "Z";
        }
        return value == null ? null : value.toString();
    }

    private static String text(LocalDateTime value) {
        return value.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(value);
    }

    /**
     * The value as a vector of one slot.
     *
     * @throws InvalidValueException if the field cannot hold it exactly
     */
    public static ColumnVector parse(Field field, @Nullable String text) {
        Object value = text == null || !supports(field.type()) ? null : value((PrimitiveType) field.type(), text);
        if (text != null && value == null) {
            throw new InvalidValueException(
                    "Partition column '" + field.name() + "' is " + field.type() + ", which '" + text + "' is not");
        }
        BatchBuilder builder = new BatchBuilder(Schema.of(field));
        builder.column(0).append(value);
        builder.endRow();
        return builder.build().column(0);
    }

    /** Null if the text is not of the type. An instant without an offset is in UTC. */
    private static @Nullable Object value(PrimitiveType type, String text) {
        Object value = ValueClass.of(type).parse(text);
        return type.isInstant() && value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : value;
    }

    /** The one spelling that Inlay gives the value of this text. */
    public static @Nullable String respell(Field field, @Nullable String text) {
        return text(field.type(), parse(field, text), 0);
    }

    /** Whether text that nobody labelled can be taken as this type. An integer must print back, so 007 is none. */
    public static boolean fits(PrimitiveType type, Collection<String> texts) {
        Field field = Field.optional("", type);
        try {
            for (String text : texts) {
                if (!text.equals(respell(field, text)) && type.isInteger()) {
                    return false;
                }
            }
            return true;
        } catch (InvalidValueException e) {
            return false;
        }
    }

    /** An integer or a date if every value prints back identically, and else text. */
    static PrimitiveType infer(Collection<String> texts) {
        for (PrimitiveType type : List.of(Type.int32(), Type.int64(), Type.date())) {
            if (!texts.isEmpty()
                    && fits(type, texts)
                    && texts.stream().allMatch(text -> text.equals(respell(Field.optional("", type), text)))) {
                return type;
            }
        }
        return Type.string();
    }
}
