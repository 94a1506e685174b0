package dev.inlay.schema;

import dev.inlay.FilterSyntaxException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The names that lead from a schema's root to a field. A quoted name matches in exact case only; any other matches
 * exactly if it can, and else ignoring case.
 */
public record ColumnPath(List<Part> parts) implements Serializable {
    /** One name of a path. */
    public record Part(String name, boolean quoted) implements Serializable {
        /** The name as filter text. */
        @Override
        public String toString() {
            return quoted ? '"' + name.replace("\"", "\"\"") + '"' : name;
        }
    }

    public ColumnPath {
        parts = List.copyOf(parts);
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("A column path needs at least one name");
        }
    }

    /** A path of names taken as they are: dots and quotes in them mean nothing. */
    public static ColumnPath of(String... names) {
        return of(List.of(names));
    }

    public static ColumnPath of(List<String> names) {
        List<Part> parts = new ArrayList<>(names.size());
        for (String name : names) {
            parts.add(unquoted(name));
        }
        return new ColumnPath(parts);
    }

    /** Parses {@code a.b}, a field of a struct, and {@code "a.b"}, one name. A quote inside quotes is doubled. */
    public static ColumnPath parse(String text) {
        List<Part> parts = new ArrayList<>();
        int end = -1;
        while (end < text.length()) {
            int start = end + 1;
            if (text.startsWith("\"", start)) {
                end = endOfQuotedName(text, start);
                parts.add(new Part(text.substring(start + 1, end - 1).replace("\"\"", "\""), true));
            } else {
                int dot = text.indexOf('.', start);
                end = dot < 0 ? text.length() : dot;
                parts.add(unquoted(text.substring(start, end)));
            }
            if (end == start || (end < text.length() && text.charAt(end) != '.')) {
                String expected = end == start ? "a name" : "a dot";
                throw new FilterSyntaxException(
                        "Expected " + expected + " at position " + (end + 1) + " of " + text, end);
            }
        }
        return new ColumnPath(parts);
    }

    private static int endOfQuotedName(String text, int start) {
        int end = endOfQuotes(text, start);
        if (end < 0) {
            throw new FilterSyntaxException(
                    "The quote at position " + (start + 1) + " of " + text + " is not closed", start);
        }
        return end;
    }

    /** The position after the quote that closes the one at {@code start}, or -1. */
    static int endOfQuotes(String text, int start) {
        int quote = text.indexOf('"', start + 1);
        while (quote >= 0 && text.startsWith("\"\"", quote)) {
            quote = text.indexOf('"', quote + 2);
        }
        return quote < 0 ? -1 : quote + 1;
    }

    /** A name that could not be printed bare counts as quoted, so that a path and its text mean the same. */
    private static Part unquoted(String name) {
        boolean bare = !name.isEmpty() && !Character.isDigit(name.charAt(0));
        for (int i = 0; bare && i < name.length(); i++) {
            bare = Character.isLetterOrDigit(name.charAt(i)) || name.charAt(i) == '_';
        }
        return new Part(name, !bare);
    }

    public List<String> names() {
        return parts.stream().map(Part::name).toList();
    }

    /** The text that {@link #parse} reads. */
    @Override
    public String toString() {
        return parts.stream().map(Part::toString).collect(Collectors.joining("."));
    }
}
