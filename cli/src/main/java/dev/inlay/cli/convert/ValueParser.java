package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Layout;
import dev.inlay.vector.Times;
import dev.inlay.vector.VectorBuilder;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** Reads written values into columns, exactly or not at all. It belongs to one thread. */
final class ValueParser {

    final NumberText number = new NumberText();
    final TimeText time;

    ValueParser(TextOptions options) {
        time = new TimeText(options.datePattern);
    }

    /** Appends a value, or returns false if the column cannot hold it. */
    boolean append(Target target, VectorBuilder out, byte[] bytes, int from, int to) {
        Kind kind = target.kind;
        if (kind == null || (from == to && kind != Kind.STRING && kind != Kind.BINARY)) {
            return false;
        }
        try {
            return switch (kind) {
                case INT, UNSIGNED_INT, LONG, UNSIGNED_LONG, DECIMAL ->
                    parseNumber(target.spelling, bytes, from, to) && appendExact(target, out);
                case DOUBLE -> parseNumber(target.spelling, bytes, from, to) && appendDouble(target, out);
                case FLOAT, FLOAT16 ->
                    target.spelling.declared() && parseNumber(target.spelling, bytes, from, to) && appendFloat(out);
                case DATE, TIMESTAMP -> time.parse(bytes, from, to) && appendMoment(target, out);
                case TIME -> time.parseTime(bytes, from, to) && appendUnits(target, out, time.seconds);
                case BOOLEAN -> appendBoolean(target, out, bytes, from, to);
                case BINARY -> target.spelling.declared() && appendBase64(out, Arrays.copyOfRange(bytes, from, to));
                case STRING -> {
                    out.appendBytes(bytes, from, to - from);
                    yield true;
                }
                case UUID -> appendUuid(out, new String(bytes, from, to - from, UTF_8));
                case INT96, INTERVAL -> false;
            };
        } catch (InvalidValueException e) {
            return false;
        }
    }

    private boolean parseNumber(Spelling spelling, byte[] bytes, int from, int to) {
        return number.parse(bytes, from, to, spelling.mark())
                && (!number.isCode || spelling.declared())
                && (number.grouping == NumberText.Grouping.NONE || spelling.grouped());
    }

    private boolean appendExact(Target target, VectorBuilder out) {
        boolean declared = target.spelling.declared();
        boolean isOfOtherType = number.needsFloat()
                || number.scale > target.scale
                || (number.hasExponent && target.kind != Kind.DECIMAL);
        if (!number.finite || (!declared && isOfOtherType)) {
            return false;
        } else if (!number.fitsLong(target.scale) || target.layout == Layout.BINARIES) {
            out.appendDecimal(number.toDecimal());
        } else if (target.kind == Kind.DECIMAL) {
            out.appendStored(number.unscaled(target.scale));
        } else {
            out.appendLong(number.unscaled(0));
        }
        return true;
    }

    private boolean appendDouble(Target target, VectorBuilder out) {
        if (!number.toDouble() && !(target.spelling.declared() && isInRange(number.nearest))) {
            return false;
        }
        out.appendDouble(number.nearest);
        return true;
    }

    private boolean appendFloat(VectorBuilder out) {
        float value = number.toFloat();
        if (!isInRange(value)) {
            return false;
        }
        out.appendFloat(value);
        return true;
    }

    private boolean isInRange(double nearest) {
        return !number.finite || (Double.isFinite(nearest) && (nearest != 0 || number.precision == 0));
    }

    private boolean appendMoment(Target target, VectorBuilder out) {
        int day = time.day(target.spelling.order());
        boolean date = target.kind == Kind.DATE;
        if (day == TimeText.NO_DAY
                || time.hasOffset != target.instant
                || (time.hasTime == date && !target.spelling.declared())) {
            return false;
        } else if (!date) {
            return appendUnits(target, out, (long) day * TimeText.SECONDS_PER_DAY + time.seconds);
        } else if (time.seconds != 0 || time.nanos != 0) {
            return false;
        }
        out.appendStored(day);
        return true;
    }

    private boolean appendUnits(Target target, VectorBuilder out, long seconds) {
        out.appendStored(Times.timestamp(Instant.ofEpochSecond(seconds, time.nanos), target.unit));
        return true;
    }

    static boolean isBoolean(byte[] bytes, int from, int to) {
        return Ascii.equalsIgnoreCase(bytes, from, to, "TRUE") || Ascii.equalsIgnoreCase(bytes, from, to, "FALSE");
    }

    private static boolean appendBoolean(Target target, VectorBuilder out, byte[] bytes, int from, int to) {
        if (isBoolean(bytes, from, to)) {
            out.appendBoolean(to - from == 4);
            return true;
        }
        String word = new String(bytes, from, to - from, UTF_8).toLowerCase(Locale.ROOT);
        int index = List.of("0", "1", "f", "t", "n", "y", "no", "yes").indexOf(word);
        if (index < 0 || !target.spelling.declared()) {
            return false;
        }
        out.appendBoolean(index % 2 == 1);
        return true;
    }

    private static boolean appendBase64(VectorBuilder out, byte[] text) {
        try {
            out.append(Base64.getDecoder().decode(text));
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static boolean appendUuid(VectorBuilder out, String text) {
        try {
            UUID uuid = UUID.fromString(text);
            if (!uuid.toString().equalsIgnoreCase(text)) {
                return false;
            }
            out.appendUuid(uuid);
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
