package dev.inlay.text;

import static java.util.Objects.requireNonNull;

import dev.inlay.concurrent.Workers;
import dev.inlay.dataset.input.ImportOptions;
import dev.inlay.dataset.input.ImportProgress;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How CSV and JSON are read. Immutable: each {@code with} method returns a copy. Columns are named as in {@link
 * ImportOptions}. Where an option has a form for one column and one for all, a column's own setting wins.
 */
public final class TextOptions {
    private static final TextOptions DEFAULTS = new TextOptions(new TextSettings());

    final TextSettings settings;

    private TextOptions(TextSettings settings) {
        this.settings = settings;
    }

    /** UTF-8, with the delimiter, the header and the types found from the text. */
    public static TextOptions defaults() {
        return DEFAULTS;
    }

    /** The defaults for text, with the options that all formats share. */
    public static TextOptions of(ImportOptions general) {
        return DEFAULTS.with(next -> next.general = requireNonNull(general, "general"));
    }

    /** See {@link ImportOptions#withSchema}. */
    public TextOptions withSchema(Schema schema) {
        return with(next -> next.general = next.general.withSchema(schema));
    }

    /** See {@link ImportOptions#withType(String, Type)}. */
    public TextOptions withType(String column, Type type) {
        return with(next -> next.general = next.general.withType(column, type));
    }

    /** See {@link ImportOptions#withType(String, String)}. */
    public TextOptions withType(String column, String type) {
        return with(next -> next.general = next.general.withType(column, type));
    }

    /** See {@link ImportOptions#withProgress}. */
    public TextOptions withProgress(ImportProgress progress) {
        return with(next -> next.general = next.general.withProgress(progress));
    }

    /** Sets how many threads parse, the caller's included. The default is one for each core. */
    public TextOptions withThreads(int threads) {
        return with(next -> next.workers = new Workers(threads, null));
    }

    /** Sets the charset. Bytes that are invalid in it are an error. */
    public TextOptions withEncoding(Charset encoding) {
        return with(next -> next.encoding = requireNonNull(encoding, "encoding"));
    }

    /** Sets the ASCII character between the fields of CSV. The default is the one of {@code , ; |} and tab that fits. */
    public TextOptions withDelimiter(char delimiter) {
        return with(next -> next.delimiter = checkAscii(delimiter));
    }

    /** Takes each line of CSV as one field. */
    public TextOptions withoutDelimiter() {
        return with(next -> next.delimiter = TextSettings.NO_QUOTE);
    }

    /** Sets the delimiter that is tried first. The default is a tab for a name such as {@code a.tsv}, or else a comma. */
    public TextOptions withPreferredDelimiter(char delimiter) {
        return with(next -> next.preferredDelimiter = checkAscii(delimiter));
    }

    /** Sets the ASCII character around the fields of CSV. The default is {@code "}. */
    public TextOptions withQuote(char quote) {
        return with(next -> next.quote = checkAscii(quote));
    }

    /** Sets whether {@code "} encloses the fields of CSV, or is plain text. */
    public TextOptions withQuoting(boolean quoting) {
        return with(next -> next.quote = quoting ? '"' : TextSettings.NO_QUOTE);
    }

    /** Sets how many lines stand above the header of CSV. By default, titles and comments are found and left out. */
    public TextOptions withSkippedLines(int lines) {
        return with(next -> next.skip = lines);
    }

    /** Sets whether the first row of CSV has the names. If not, columns are named by the schema, or numbered. */
    public TextOptions withHeader(boolean header) {
        return with(next -> next.noHeader = !header);
    }

    /** Sets whether short rows of CSV are filled with nulls and long ones add columns. By default they are errors. */
    public TextOptions withRaggedRows(boolean ragged) {
        return with(next -> next.ragged = ragged);
    }

    /** Sets whether rows of CSV without any value are kept, as nulls. By default they are left out. */
    public TextOptions withEmptyRows(boolean keep) {
        return with(next -> next.keepEmptyRows = keep);
    }

    /** Adds a field of CSV that means null in all columns, such as {@code NA}. */
    public TextOptions withNull(String word) {
        return with(next -> next.nulls = plus(next.nulls, TextOption.NULL_WORD, null, word));
    }

    /** Adds a field of CSV that means null in one column. */
    public TextOptions withNull(String column, String word) {
        return with(next -> next.nulls = plus(next.nulls, TextOption.NULL_WORD, column, word));
    }

    /** Removes the spaces around unquoted text in all columns of CSV. */
    public TextOptions withTrimming() {
        return with(next -> next.trims = plus(next.trims, TextOption.TRIMMING, null, true));
    }

    /** Removes the spaces around unquoted text in one column of CSV. */
    public TextOptions withTrimming(String column) {
        return with(next -> next.trims = plus(next.trims, TextOption.TRIMMING, column, true));
    }

    /** Sets the decimal mark of all columns. By default each file must show it by its values. */
    public TextOptions withDecimalMark(DecimalMark mark) {
        return with(next -> next.decimals = plus(next.decimals, TextOption.DECIMAL_MARK, null, mark));
    }

    /** Sets the decimal mark of one column. */
    public TextOptions withDecimalMark(String column, DecimalMark mark) {
        return with(next -> next.decimals = plus(next.decimals, TextOption.DECIMAL_MARK, column, mark));
    }

    /** Sets the order of day and month in all columns. By default each file must show it by its values. */
    public TextOptions withDateOrder(DateOrder order) {
        return with(next -> next.dateOrders = plus(next.dateOrders, TextOption.DATE_ORDER, null, order));
    }

    /** Sets the order of day and month in one column. */
    public TextOptions withDateOrder(String column, DateOrder order) {
        return with(next -> next.dateOrders = plus(next.dateOrders, TextOption.DATE_ORDER, column, order));
    }

    /** Lets all columns read dates or timestamps of a {@code DateTimeFormatter} pattern too, such as {@code dd/MM/yy}. */
    public TextOptions withDateFormat(String pattern) {
        return withPattern(null, DatePattern.of(pattern));
    }

    /** Lets one column read dates or timestamps of this pattern too. */
    public TextOptions withDateFormat(String column, String pattern) {
        return withPattern(column, DatePattern.of(pattern));
    }

    private TextOptions withPattern(@Nullable String column, DatePattern pattern) {
        return with(next -> next.dateFormats = plus(next.dateFormats, TextOption.DATE_FORMAT, column, pattern));
    }

    /** Lets a column whose chosen type is float or double take the nearest value where it cannot keep all digits. */
    public TextOptions withRounding(String column) {
        return with(next -> next.roundings = plus(next.roundings, TextOption.ROUNDING, column, true));
    }

    private TextOptions with(Consumer<TextSettings> change) {
        TextSettings next = settings.copy();
        change.accept(next);
        return new TextOptions(next);
    }

    private static <T> List<ColumnSetting<T>> plus(
            List<ColumnSetting<T>> earlier, TextOption option, @Nullable String column, T value) {
        List<ColumnSetting<T>> all = new ArrayList<>(earlier);
        all.add(new ColumnSetting<>(option, column, requireNonNull(value)));
        return all;
    }

    private static char checkAscii(char c) {
        if (c > 0x7F || Ascii.isLineEnd((byte) c)) {
            throw new IllegalArgumentException("A delimiter or a quote must be an ASCII character within a line");
        }
        return c;
    }
}
