package dev.inlay.cli.convert;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An option's value, for one column or for all.
 *
 * @param option the option's name, such as {@code --decimal}
 * @param column null for all columns
 * @param text the value as it was written
 */
record Setting<T>(String option, @Nullable String column, String text, T value) {
    boolean isGeneral() {
        return column == null;
    }

    boolean appliesTo(String path) {
        return column == null || column.equals(path);
    }

    /** The last one that names the column, or else the last general one. */
    static <T> @Nullable Setting<T> choose(List<Setting<T>> settings, String path) {
        Setting<T> chosen = null;
        for (Setting<T> setting : settings) {
            if (setting.appliesTo(path) && (chosen == null || chosen.isGeneral() || !setting.isGeneral())) {
                chosen = setting;
            }
        }
        return chosen;
    }

    /** An option for one column as a shell needs it, as in {@code --null 'my code=NA'}. */
    static String advice(String option, String path, String value) {
        return option + " " + quoted(path + "=" + value);
    }

    static String quoted(String argument) {
        return argument.matches("[\\w=./:+-]+") ? argument : "'" + argument.replace("'", "'\\''") + "'";
    }
}
