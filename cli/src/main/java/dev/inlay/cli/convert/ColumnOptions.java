package dev.inlay.cli.convert;

import java.time.format.DateTimeFormatter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said about how one column is written, by naming it or for all columns.
 *
 * @param rounds whether a float or double may take the nearest value
 */
record ColumnOptions(
        @Nullable Setting<Byte> decimal,
        @Nullable Setting<TimeText.Order> dateOrder,
        @Nullable Setting<DateTimeFormatter> dateFormat,
        List<Setting<String>> nulls,
        @Nullable Setting<Boolean> trim,
        boolean rounds) {
    static final ColumnOptions NONE = new ColumnOptions(null, null, null, List.of(), null, false);

    @Nullable
    DateTimeFormatter datePattern() {
        return dateFormat == null ? null : dateFormat.value();
    }
}
