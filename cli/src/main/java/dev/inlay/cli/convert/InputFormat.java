package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.inlay.cli.shell.CommandException;
import java.nio.charset.Charset;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** What {@code convert} reads. */
enum InputFormat {
    CSV,
    TSV,
    /** JSON Lines, or an array of objects. */
    JSON,
    AVRO,
    PARQUET;

    /** The format that a name such as {@code jsonl} or the end of a file's name stands for. */
    static @Nullable InputFormat ofName(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return switch (plain.substring(plain.lastIndexOf('.') + 1)) {
            case "csv" -> CSV;
            case "tsv", "tab" -> TSV;
            case "json", "jsonl", "ndjson" -> JSON;
            case "avro" -> AVRO;
            case "parquet", "parq", "pq" -> PARQUET;
            default -> null;
        };
    }

    /** The format of a file that begins so. Text that its name does not describe is JSON if it looks it, or else CSV. */
    static InputFormat of(String name, byte[] start, Charset encoding) {
        String bytes = new String(start, ISO_8859_1);
        if (bytes.startsWith("Obj\1")) {
            return AVRO;
        } else if (bytes.matches("(?s)PAR[1E][^ -~\t\r\n].*")) {
            return PARQUET;
        } else if (bytes.matches("(?s)(PK\3\4|\\x28\\xB5\\x2F\\xFD|\\xFD7zXZ|BZh.1AY|\\xD0\\xCF\\x11\\xE0).*")) {
            throw new CommandException(
                    name + " is a workbook or an archive other than gzip; save it as CSV, or unpack it");
        }
        InputFormat named = name.indexOf('.') < 0 ? null : ofName(name);
        if (named != null) {
            return named;
        }
        return new String(start, encoding).matches("(?s)\uFEFF?\\s*(\\[\\s*)?(\\{\\s*[\"}].*|]\\s*)") ? JSON : CSV;
    }

    static final class Converter implements ITypeConverter<InputFormat> {
        @Override
        public InputFormat convert(String name) {
            InputFormat format = ofName(name);
            if (format == null) {
                throw new TypeConversionException("give csv, tsv, json, jsonl, avro or parquet");
            }
            return format;
        }
    }
}
