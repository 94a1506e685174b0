package dev.inlay.text;

import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about how one column is written, by naming it or for all columns.
 *
 * @param nulls the words for this very column come first, since their use needs no report
 * @param rounds whether a float or double may take the nearest value
 */
record ColumnOptions(
        @Nullable ColumnSetting<DecimalMark> decimal,
        @Nullable ColumnSetting<DateOrder> dateOrder,
        @Nullable ColumnSetting<DatePattern> dateFormat,
        List<ColumnSetting<String>> nulls,
        @Nullable ColumnSetting<Boolean> trim,
        boolean rounds) {
    static final ColumnOptions NONE = new ColumnOptions(null, null, null, List.of(), null, false);

    @Nullable
    DateTimeFormatter datePattern() {
        return dateFormat == null ? null : dateFormat.value().formatter();
    }
}
