package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.cli.shell.Text;
import org.jspecify.annotations.Nullable;

/** The input has a value or a key that the schema cannot hold. */
final class Misfit extends RuntimeException {
    private static final int MAX_SHOWN = 48;

    /** The column, or null if the schema has none for the value. */
    final @Nullable String column;

    /** Whether the user chose the column's type. */
    final boolean declared;

    /** The options that may make the value fit as it is; empty if there are none. */
    final String options;

    Misfit(String message, @Nullable String column, boolean declared) {
        this(message, column, declared, "");
    }

    private Misfit(String message, @Nullable String column, boolean declared, String options) {
        super(message, null, false, false);
        this.options = options;
        this.column = column;
        this.declared = declared;
    }

    static Misfit ofValue(String place, String value, String column, Target target) {
        String type = target.field.type() + (target.field.nullable() ? "" : " not null");
        return new Misfit(
                place + ": " + value + " does not fit column '" + column + "', which is " + Text.shorten(type, 80)
                        + (target.instant ? " and, unlike a local timestamp, needs an offset" : ""),
                target.reading.path(),
                target.reading.declared(),
                optionsFor(target));
    }

    private static String optionsFor(Target target) {
        String path = target.reading.path();
        String nulls = Setting.advice("--null", path, "TEXT");
        String numbers = nulls + ", " + Setting.advice("--decimal", path, "MARK");
        if (target.kind == null) {
            return "";
        }
        return switch (target.kind) {
            case INT, UNSIGNED_INT, LONG, UNSIGNED_LONG, DECIMAL, FLOAT16 -> numbers;
            case FLOAT, DOUBLE -> numbers + ", --round " + Setting.quoted(path);
            case DATE, TIMESTAMP ->
                nulls + ", " + Setting.advice("--date-order", path, "ORDER") + ", "
                        + Setting.advice("--date-format", path, "PATTERN");
            default -> nulls;
        };
    }

    static Misfit ofName(String place, String column) {
        return new Misfit(place + ": the schema has no column '" + column + "'", null, false);
    }

    /** A value in quotes, cut short. */
    static String shown(byte[] bytes, int from, int to) {
        return "'" + Text.shorten(new String(bytes, from, Math.min(to - from, 8 * MAX_SHOWN), UTF_8), MAX_SHOWN) + "'";
    }
}
