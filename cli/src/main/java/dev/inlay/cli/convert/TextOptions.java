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
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** A mixin for how text input is written. */
final class TextOptions {
    enum Mark {
        POINT,
        COMMA
    }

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

    @Option(names = "--null", paramLabel = "TEXT", description = "A CSV field that means null, such as NA. Repeatable.")
    List<String> nulls = new ArrayList<>();

    @Option(names = "--trim", description = "Remove the spaces around unquoted text.")
    boolean trim;

    @Option(names = "--ragged", description = "Fill short rows with nulls, and add columns for long ones.")
    boolean ragged;

    @Option(names = "--keep-empty-rows", description = "Keep rows without any value, as nulls.")
    boolean keepEmptyRows;

    @Option(names = "--decimal", paramLabel = "point|comma", description = "The decimal mark, as in 1,234.")
    @Nullable
    Mark decimal;

    @Option(names = "--date-order", paramLabel = "dmy|mdy", description = "Whether 03/04/2024 is in April or March.")
    TimeText.@Nullable Order dateOrder;

    @Option(
            names = "--date-format",
            paramLabel = "PATTERN",
            converter = PatternConverter.class,
            description = "One more spelling of dates or timestamps, such as dd/MM/yy or yyyyMMdd.")
    @Nullable
    DateTimeFormatter datePattern;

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

    static final class PatternConverter implements ITypeConverter<DateTimeFormatter> {
        @Override
        public DateTimeFormatter convert(String pattern) {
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
