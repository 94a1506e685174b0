package dev.inlay.dataset.input;

import java.nio.charset.Charset;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An option that a note or a message recommends. A program with its own way to set the options, such as flags or a form,
 * puts it in its own words with {@link ImportOptions#withHintFormat}.
 *
 * @param method the name of the method that sets it, such as {@code withType}
 * @param column null if the option is not for one column
 * @param value null if none is recommended
 */
public record OptionHint(
        String method, @Nullable String column, @Nullable Object value) {
    /** The call in Java, such as {@code withType("zip", "string")}. */
    @Override
    public String toString() {
        StringJoiner call = new StringJoiner(", ", method + "(", ")").setEmptyValue(method);
        if (column != null) {
            call.add(literal(column));
        }
        if (value != null) {
            call.add(literal(value));
        }
        return call.toString();
    }

    private static String literal(Object value) {
        if (value instanceof String text) {
            return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }
        return value instanceof Charset charset ? "Charset.forName(" + literal(charset.name()) + ")" : value.toString();
    }
}
