package dev.inlay.cli.convert;

import static java.util.Map.entry;

import dev.inlay.dataset.SaveMode;
import dev.inlay.dataset.input.OptionHint;
import dev.inlay.text.DateOrder;
import dev.inlay.text.DecimalMark;
import java.util.Locale;
import java.util.Map;

/** Writes the options that the library recommends as flags that can be pasted into a shell. */
final class FlagHints {
    /** By the library's method. */
    static final Map<String, String> FLAGS = Map.ofEntries(
            entry("withSchema", "--schema"),
            entry("withType", "--type"),
            entry("withEncoding", "--encoding"),
            entry("withDelimiter", "--delimiter"),
            entry("withQuote", "--quote"),
            entry("withQuoting", "--quote none"),
            entry("withSkippedLines", "--skip"),
            entry("withHeader", "--no-header"),
            entry("withRaggedRows", "--ragged"),
            entry("withEmptyRows", "--keep-empty-rows"),
            entry("withNull", "--null"),
            entry("withTrimming", "--trim"),
            entry("withDecimalMark", "--decimal"),
            entry("withDateOrder", "--date-order"),
            entry("withDateFormat", "--date-format"),
            entry("withRounding", "--round"),
            entry("mode", "--mode"));

    private FlagHints() {}

    static String format(OptionHint hint) {
        String flag = FLAGS.getOrDefault(hint.method(), hint.method());
        String column = hint.column();
        Object value = hint.value();
        if (value == null || value instanceof Boolean) {
            if (column == null) {
                return flag;
            }
            // The column of --trim is optional, and so it follows an equals sign.
            return flag.equals("--trim") ? quoted(flag + "=" + column) : flag + " " + quoted(column);
        }
        boolean isWord = value instanceof DecimalMark || value instanceof DateOrder || value instanceof SaveMode;
        String text = isWord ? value.toString().toLowerCase(Locale.ROOT) : value.toString();
        return flag + " " + quoted(column == null ? text : column + "=" + text);
    }

    private static String quoted(String argument) {
        return argument.matches("[\\w=./:+-]+") ? argument : "'" + argument.replace("'", "'\\''") + "'";
    }
}
