package dev.inlay.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import dev.inlay.concurrent.Workers;
import dev.inlay.dataset.input.ImportOptions;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values behind {@link TextOptions}. They are changed only in a fresh copy, before anybody else sees it. */
final class TextSettings implements Cloneable {
    /** The quote character of a file that has none. No byte equals it. */
    static final char NO_QUOTE = '\uFFFF';

    ImportOptions general = ImportOptions.defaults();
    Workers workers = Workers.allCores();
    Charset encoding = UTF_8;

    @Nullable
    Character delimiter;

    @Nullable
    Character preferredDelimiter;

    char quote = '"';

    @Nullable
    Integer skip;

    boolean noHeader;
    boolean ragged;
    boolean keepEmptyRows;
    List<ColumnSetting<String>> nulls = List.of();
    List<ColumnSetting<Boolean>> trims = List.of();
    List<ColumnSetting<DecimalMark>> decimals = List.of();
    List<ColumnSetting<DateOrder>> dateOrders = List.of();
    List<ColumnSetting<DatePattern>> dateFormats = List.of();
    List<ColumnSetting<Boolean>> roundings = List.of();

    TextSettings copy() {
        try {
            return (TextSettings) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    ColumnOptions of(String path) {
        return new ColumnOptions(
                ColumnSetting.choose(decimals, path),
                ColumnSetting.choose(dateOrders, path),
                ColumnSetting.choose(dateFormats, path),
                nulls.stream()
                        .filter(word -> word.appliesTo(path))
                        .sorted(comparing(ColumnSetting::isGeneral))
                        .toList(),
                ColumnSetting.choose(trims, path),
                ColumnSetting.choose(roundings, path) != null);
    }

    /** Every setting that names a column. */
    List<ColumnSetting<?>> named() {
        List<ColumnSetting<?>> all = new ArrayList<>();
        Stream.of(decimals, dateOrders, dateFormats, nulls, trims, roundings).forEach(all::addAll);
        all.removeIf(ColumnSetting::isGeneral);
        return all;
    }

    /** An option in the caller's words. */
    String hint(TextOption option) {
        return hint(option, null, null);
    }

    String hint(TextOption option, Object value) {
        return hint(option, null, value);
    }

    String hint(TextOption option, @Nullable String column, @Nullable Object value) {
        return general.hint(option.method, column, value);
    }
}
