package dev.inlay.text;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An option's value, for one column or for all.
 *
 * @param column null for all columns
 */
record ColumnSetting<T>(TextOption option, @Nullable String column, T value) {
    boolean isGeneral() {
        return column == null;
    }

    boolean appliesTo(String path) {
        return column == null || column.equals(path);
    }

    /** The value as the user gives it, or null for an option that only needs naming. */
    @Nullable
    Object argument() {
        return value instanceof DatePattern pattern ? pattern.text() : value instanceof Boolean ? null : value;
    }

    /** The last one that names the column, or else the last general one. */
    static <T> @Nullable ColumnSetting<T> choose(List<ColumnSetting<T>> settings, String path) {
        ColumnSetting<T> chosen = null;
        for (ColumnSetting<T> setting : settings) {
            if (setting.appliesTo(path) && (chosen == null || chosen.isGeneral() || !setting.isGeneral())) {
                chosen = setting;
            }
        }
        return chosen;
    }
}
