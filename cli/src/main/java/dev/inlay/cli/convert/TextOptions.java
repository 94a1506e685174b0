package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Stack;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A mixin for how text input is written. */
final class TextOptions {
    /** The quote character of a file that has none. No byte equals it. */
    static final char NO_QUOTE = '\uFFFF';

    @Option(names = "--encoding", paramLabel = "NAME", description = "Such as windows-1252 or UTF-16. Default: UTF-8.")
    Charset encoding = UTF_8;

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            converter = CharacterConverter.class,
            description = "What separates fields. Default: the one of , ; tab and | that makes a table.")
    @Nullable
    Character delimiter;

    @Option(
            names = "--quote",
            paramLabel = "CHAR",
            converter = CharacterConverter.class,
            description = "What encloses fields, or 'none'. Default: \".")
    char quote = '"';

    @Option(names = "--skip", paramLabel = "LINES", description = "How many lines stand above the header.")
    @Nullable
    Integer skip;

    @Option(names = "--no-header", description = "The first row is data. Columns are named by --schema, or numbered.")
    boolean noHeader;

    @Option(
            names = "--null",
            paramLabel = "[COLUMN=]TEXT",
            converter = NullConverter.class,
            description = "A CSV field that means null, such as NA, in one column or in all. Repeatable.")
    List<Setting<String>> nulls = new ArrayList<>();

    @Option(
            names = "--trim",
            arity = "0..1",
            paramLabel = "COLUMN",
            converter = TrimConverter.class,
            preprocessor = OnlyAfterEquals.class,
            description = "Remove the spaces around unquoted text, in one column or in all.")
    List<Setting<Boolean>> trims = new ArrayList<>();

    @Option(names = "--ragged", description = "Fill short rows with nulls, and add columns for long ones.")
    boolean ragged;

    @Option(names = "--keep-empty-rows", description = "Keep rows without any value, as nulls.")
    boolean keepEmptyRows;

    @Option(
            names = "--decimal",
            paramLabel = "[COLUMN=]MARK",
            converter = MarkConverter.class,
            description = "point or comma: the decimal mark, as in 1,234.")
    List<Setting<Byte>> decimals = new ArrayList<>();

    @Option(
            names = "--date-order",
            paramLabel = "[COLUMN=]ORDER",
            converter = OrderConverter.class,
            description = "dmy or mdy: whether 03/04/2024 is in April or March.")
    List<Setting<TimeText.Order>> dateOrders = new ArrayList<>();

    @Option(
            names = "--date-format",
            paramLabel = "[COLUMN=]PATTERN",
            converter = PatternConverter.class,
            description = "One more spelling of dates or timestamps, such as dd/MM/yy or yyyyMMdd.")
    List<Setting<DateTimeFormatter>> dateFormats = new ArrayList<>();

    @Option(
            names = "--round",
            paramLabel = "COLUMN",
            description =
                    "Let a column of type float or double take the nearest value where it cannot keep all digits.")
    List<String> rounded = new ArrayList<>();

    ColumnOptions of(String path) {
        return new ColumnOptions(
                Setting.choose(decimals, path),
                Setting.choose(dateOrders, path),
                Setting.choose(dateFormats, path),
                nulls.stream().filter(word -> word.appliesTo(path)).toList(),
                Setting.choose(trims, path),
                rounded.contains(path));
    }

    /** Every setting that names a column. */
    List<Setting<?>> named() {
        List<Setting<?>> all = new ArrayList<>();
        Stream.of(decimals, dateOrders, dateFormats, nulls, trims).forEach(all::addAll);
        rounded.forEach(column -> all.add(new Setting<>("--round", column, "", true)));
        all.removeIf(Setting::isGeneral);
        return all;
    }

    /** Splits {@code COLUMN=VALUE} at an equals sign. One at the very start stands for all columns. */
    private static <T> Setting<T> setting(String option, String text, int equals, Function<String, T> parser) {
        int split = text.startsWith("=") ? 0 : equals;
        String value = text.substring(split + 1);
        return new Setting<>(option, split > 0 ? text.substring(0, split) : null, value, parser.apply(value));
    }

    private static <T> T oneOf(String word, String first, T ifFirst, String second, T ifSecond) {
        if (!word.equalsIgnoreCase(first) && !word.equalsIgnoreCase(second)) {
            throw new TypeConversionException("give " + first + " or " + second + ", as in COLUMN=" + second);
        }
        return word.equalsIgnoreCase(first) ? ifFirst : ifSecond;
    }

    static final class NullConverter implements ITypeConverter<Setting<String>> {
        @Override
        public Setting<String> convert(String text) {
            return setting("--null", text, text.indexOf('='), word -> word);
        }
    }

    static final class MarkConverter implements ITypeConverter<Setting<Byte>> {
        @Override
        public Setting<Byte> convert(String text) {
            return setting(
                    "--decimal",
                    text,
                    text.lastIndexOf('='),
                    word -> oneOf(word, "point", (byte) '.', "comma", (byte) ','));
        }
    }

    static final class OrderConverter implements ITypeConverter<Setting<TimeText.Order>> {
        @Override
        public Setting<TimeText.Order> convert(String text) {
            return setting(
                    "--date-order",
                    text,
                    text.lastIndexOf('='),
                    word -> oneOf(word, "dmy", TimeText.Order.DMY, "mdy", TimeText.Order.MDY));
        }
    }

    static final class TrimConverter implements ITypeConverter<Setting<Boolean>> {
        @Override
        public Setting<Boolean> convert(String column) {
            return new Setting<>("--trim", column.isEmpty() ? null : column, "", true);
        }
    }

    /** Takes a value only as {@code --option=value}, so that a path after the bare option stays a path. */
    static final class OnlyAfterEquals implements IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // The stack is picocli's choice.
        public boolean preprocess(Stack<String> args, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            if (!"=".equals(info.get("separator"))) {
                args.push("");
            }
            return false;
        }
    }

    static final class CharacterConverter implements ITypeConverter<Character> {
        @Override
        public Character convert(String text) {
            if (text.equals("tab") || text.equals("\\t")) {
                return '\t';
            } else if (text.equals("none")) {
                return NO_QUOTE;
            } else if (text.length() != 1 || text.charAt(0) > 0x7F || Ascii.isLineEnd((byte) text.charAt(0))) {
                throw new TypeConversionException("give one ASCII character, 'tab' or 'none'");
            }
            return text.charAt(0);
        }
    }

    static final class PatternConverter implements ITypeConverter<Setting<DateTimeFormatter>> {
        @Override
        public Setting<DateTimeFormatter> convert(String text) {
            return setting("--date-format", text, text.lastIndexOf('='), PatternConverter::formatter);
        }

        private static DateTimeFormatter formatter(String pattern) {
            // Strict, or 31 April would become the 30th; and then 'yyyy' needs an era.
            return new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT);
        }
    }
}
