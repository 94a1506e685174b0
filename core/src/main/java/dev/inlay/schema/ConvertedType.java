package dev.inlay.schema;

import dev.inlay.schema.LogicalType.Int;
import dev.inlay.schema.LogicalType.Simple;
import dev.inlay.schema.LogicalType.Time;
import dev.inlay.schema.LogicalType.Timestamp;
import dev.inlay.schema.StoredField.Shape;
import org.jspecify.annotations.Nullable;

/** The annotations that came before {@link LogicalType}, in the order of their numbers in a file. */
public enum ConvertedType {
    UTF8,
    MAP,
    MAP_KEY_VALUE,
    LIST,
    ENUM,
    DECIMAL,
    DATE,
    TIME_MILLIS,
    TIME_MICROS,
    TIMESTAMP_MILLIS,
    TIMESTAMP_MICROS,
    UINT_8,
    UINT_16,
    UINT_32,
    UINT_64,
    INT_8,
    INT_16,
    INT_32,
    INT_64,
    JSON,
    BSON,
    INTERVAL;

    /** The older annotation that is written beside {@code logical}, or null if there is none. */
    public static @Nullable ConvertedType of(LogicalType logical) {
        // The format asks that local times carry the older annotation too, although that alone would mean UTC.
        LogicalType wanted = logical;
        if (logical instanceof LogicalType.Decimal) {
            return DECIMAL;
        } else if (logical == Simple.NONE) {
            return null;
        } else if (logical instanceof Time time) {
            wanted = new Time(time.unit(), true);
        } else if (logical instanceof Timestamp timestamp) {
            wanted = new Timestamp(timestamp.unit(), true);
        }
        for (ConvertedType converted : values()) {
            if (wanted.equals(converted.logical())) {
                return converted;
            }
        }
        return null;
    }

    /** What this says of a column; NONE for the annotations of groups, and for DECIMAL, which needs parameters. */
    public LogicalType logical() {
        return switch (this) {
            case UTF8 -> Simple.STRING;
            case ENUM -> Simple.ENUM;
            case DATE -> Simple.DATE;
            case TIME_MILLIS -> new Time(TimeUnit.MILLIS, true);
            case TIME_MICROS -> new Time(TimeUnit.MICROS, true);
            case TIMESTAMP_MILLIS -> new Timestamp(TimeUnit.MILLIS, true);
            case TIMESTAMP_MICROS -> new Timestamp(TimeUnit.MICROS, true);
            case UINT_8, INT_8 -> new Int(8, this == INT_8);
            case UINT_16, INT_16 -> new Int(16, this == INT_16);
            case UINT_32, INT_32 -> new Int(32, this == INT_32);
            case UINT_64, INT_64 -> new Int(64, this == INT_64);
            case JSON -> Simple.JSON;
            case BSON -> Simple.BSON;
            case INTERVAL -> Simple.INTERVAL;
            case MAP, MAP_KEY_VALUE, LIST, DECIMAL -> Simple.NONE;
        };
    }

    /** What this says of a group. */
    public Shape shape() {
        return switch (this) {
            case MAP -> Shape.MAP;
            case MAP_KEY_VALUE -> Shape.MAP_KEY_VALUE;
            case LIST -> Shape.LIST;
            default -> Shape.STRUCT;
        };
    }
}
