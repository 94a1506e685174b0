package dev.inlay.cli.convert;

import dev.inlay.SchemaException;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.UsageException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.MapType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin for the types that the user chooses. */
final class Declarations {
    private static final Pattern TYPE = Pattern.compile("([a-z0-9]+)(?:\\((\\w+)(?:,(\\d+))?\\))?");

    @Option(
            names = "--schema",
            paramLabel = "SCHEMA",
            description = "The whole schema, as 'inlay schema' prints it: the text, or a file that holds it.")
    @Nullable
    String schemaText;

    @Option(
            names = "--type",
            paramLabel = "COLUMN=TYPE",
            description =
                    "The type of one column: string, json, boolean, int8 to int64, uint8 to uint64, float, double,"
                            + " decimal(P,S), date, time, timestamp, 'local timestamp', timestamp(nanos), uuid or binary.")
    List<String> typeTexts = new ArrayList<>();

    private @Nullable Schema schema;
    private final Map<String, Type> types = new LinkedHashMap<>();
    private final Map<String, Type> existing = new HashMap<>();
    private final Map<String, Type> existingInAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> used = new HashSet<>();

    void load() throws IOException {
        if (schemaText != null && !typeTexts.isEmpty()) {
            throw new UsageException("--schema and --type exclude each other");
        } else if (schemaText != null) {
            schema = Schema.parse(schemaText.contains("{") ? schemaText : Files.readString(Path.of(schemaText)));
        }
        for (String text : typeTexts) {
            int equals = text.lastIndexOf('=');
            if (equals < 0) {
                throw new UsageException("--type needs a column and a type, as in zip=string, not '" + text + "'");
            }
            types.put(text.substring(0, equals), parseType(text.substring(equals + 1)));
        }
    }

    private static Type parseType(String text) {
        Matcher parts = TYPE.matcher(text.toLowerCase(Locale.ROOT).replaceAll("[ _-]", ""));
        String name = parts.matches() ? parts.group(1) : "";
        try {
            return switch (name) {
                case "string", "text" -> Type.string();
                case "json" -> Type.json();
                case "binary" -> Type.binary();
                case "boolean" -> Type.bool();
                case "int32" -> Type.int32();
                case "int64" -> Type.int64();
                case "int8", "int16", "uint8", "uint16", "uint32", "uint64" ->
                    Type.integer(Integer.parseInt(name.replaceAll("\\D", "")), name.startsWith("int"));
                case "float" -> Type.float32();
                case "double" -> Type.float64();
                case "decimal" -> Type.decimal(Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
                case "date" -> Type.date();
                case "time" -> Type.time(unit(parts));
                case "timestamp" -> Type.timestamp(unit(parts));
                case "localtimestamp" -> Type.localTimestamp(unit(parts));
                case "uuid" -> Type.uuid();
                default -> throw new IllegalArgumentException();
            };
        } catch (IllegalArgumentException | SchemaException e) {
            throw new UsageException("--type knows no type '" + text + "'; some are string, int64 and decimal(12,2)");
        }
    }

    private static TimeUnit unit(Matcher parts) {
        return parts.group(2) == null
                ? TimeUnit.MICROS
                : TimeUnit.valueOf(parts.group(2).toUpperCase(Locale.ROOT));
    }

    @Nullable
    Schema schema() {
        return schema;
    }

    @Nullable
    Type typeOf(String path) {
        used.add(path);
        return types.get(path);
    }

    /** Remembers the columns of a dataset that is added to. Inference keeps to their types where the values allow. */
    void prefer(Map<String, Type> byPath) {
        existing.putAll(byPath);
        byPath.forEach(existingInAnyCase::putIfAbsent);
    }

    @Nullable
    PrimitiveType existingType(String path) {
        return existing(path) instanceof PrimitiveType type && type.kind() != Kind.INT96 ? type : null;
    }

    boolean isExistingMap(String path) {
        return existing(path) instanceof MapType;
    }

    private @Nullable Type existing(String path) {
        return existing.getOrDefault(path, existingInAnyCase.get(path));
    }

    /** The first column of a --type that {@link #typeOf} was never asked for. */
    @Nullable
    String unknownColumn() {
        return types.keySet().stream()
                .filter(path -> !used.contains(path))
                .findFirst()
                .orElse(null);
    }

    void checkAllUsed(Schema found) {
        String unknown = unknownColumn();
        if (unknown != null) {
            throw noSuchColumn("--type", unknown, found);
        }
    }

    static CommandException noSuchColumn(String option, String column, Schema found) {
        List<String> names = found.fields().stream().map(Field::name).limit(20).toList();
        return new CommandException(
                option + " names '" + column + "', but the columns are " + String.join(", ", names));
    }

    static String path(String parent, String name) {
        return parent.isEmpty() ? name : parent + "." + name;
    }
}
