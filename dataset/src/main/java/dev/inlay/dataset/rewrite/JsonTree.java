package dev.inlay.dataset.rewrite;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.json.JsonWriteFeature;

/**
 * JSON as maps, lists, strings, booleans, {@link Numeral}s and {@link #NULL}. The accessors take a value of another
 * shape for an empty one, since nothing that a file says can be relied on.
 */
final class JsonTree {
    /** JSON's null, which differs from an absent member. */
    static final Object NULL = new Object();

    /** Python writes NaN and Infinity, and escapes all but ASCII. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .build();

    /** A number as it was spelled, so that none is rounded and 1.0 does not become 1. */
    record Numeral(String text) {
        static Numeral of(long value) {
            return new Numeral(Long.toString(value));
        }

        double value() {
            return Double.parseDouble(text.replace("INF", "Infinity"));
        }
    }

    private JsonTree() {}

    /** Returns null unless the text is one object. */
    static @Nullable Map<String, Object> parse(String text) {
        try (JsonParser in = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            Object value = in.nextToken() == JsonToken.START_OBJECT ? read(in) : null;
            return value != null && in.nextToken() == null ? object(value) : null;
        } catch (JacksonException damaged) {
            return null;
        }
    }

    private static Object read(JsonParser in) {
        return switch (in.currentToken()) {
            case START_OBJECT -> {
                Map<String, Object> members = new LinkedHashMap<>();
                for (String name = in.nextName(); name != null; name = in.nextName()) {
                    in.nextToken();
                    members.put(name, read(in));
                }
                yield members;
            }
            case START_ARRAY -> {
                List<Object> elements = new ArrayList<>();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(read(in));
                }
                yield elements;
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new Numeral(in.getString());
            case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
            case VALUE_STRING -> in.getString();
            default -> NULL;
        };
    }

    static String text(Object tree) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            write(tree, out);
        }
        return text.toString();
    }

    private static void write(Object value, JsonGenerator out) {
        if (value instanceof Map) {
            out.writeStartObject();
            object(value).forEach((name, member) -> write(member, out.writeName(name)));
            out.writeEndObject();
        } else if (value instanceof List) {
            out.writeStartArray();
            array(value).forEach(element -> write(element, out));
            out.writeEndArray();
        } else if (value instanceof Numeral number) {
            out.writeNumber(number.text());
        } else if (value instanceof Boolean truth) {
            out.writeBoolean(truth);
        } else if (value instanceof String string) {
            out.writeString(string);
        } else {
            out.writeNull();
        }
    }

    @SuppressWarnings("unchecked") // The trees hold no other maps.
    static Map<String, Object> object(@Nullable Object value) {
        return value instanceof Map ? (Map<String, Object>) value : Map.of();
    }

    @SuppressWarnings("unchecked") // The trees hold no other lists.
    static List<Object> array(@Nullable Object value) {
        return value instanceof List ? (List<Object>) value : List.of();
    }

    static List<Map<String, Object>> objects(@Nullable Object value) {
        return array(value).stream().map(JsonTree::object).toList();
    }

    static @Nullable Long integer(@Nullable Object value) {
        try {
            return value instanceof Numeral number ? Long.valueOf(number.text()) : null;
        } catch (NumberFormatException notALong) {
            return null;
        }
    }

    /** A copy of an object with these members set, given as names and values in turn. */
    static Map<String, Object> with(Map<String, Object> object, Object... members) {
        Map<String, Object> copy = new LinkedHashMap<>(object);
        for (int i = 0; i < members.length; i += 2) {
            copy.put((String) members[i], members[i + 1]);
        }
        return copy;
    }

    static Map<String, Object> of(Object... members) {
        return with(Map.of(), members);
    }
}
