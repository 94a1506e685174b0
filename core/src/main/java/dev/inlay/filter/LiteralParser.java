package dev.inlay.filter;

import dev.inlay.LimitExceededException;
import dev.inlay.filter.Tokens.Kind;
import dev.inlay.filter.Tokens.Token;
import dev.inlay.vector.LiteralText;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the values in a filter's text. */
final class LiteralParser {
    /** Reading a number takes time in the square of its length. */
    private static final int LONGEST_NUMBER = 10_000;

    private final Tokens tokens;

    LiteralParser(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Whether what comes next can only be a value, and not a column. */
    boolean isNext() {
        Token next = tokens.peek(0);
        return next.kind() == Kind.NUMBER || next.kind() == Kind.TEXT || next.is("-") || next.is("+") || isTypedNext();
    }

    private boolean isTypedNext() {
        return tokens.peek(0).kind() == Kind.WORD
                && tokens.peek(1).kind() == Kind.TEXT
                && example(tokens.peek(0)) != null;
    }

    Literal literal() {
        Token next = tokens.peek(0);
        if (next.kind() == Kind.TEXT) {
            return Literal.of(tokens.take().text());
        } else if (tokens.accept("TRUE") || tokens.accept("FALSE")) {
            return Literal.of(next.is("TRUE"));
        } else if (next.is("NULL")) {
            throw tokens.error("Nothing compares with NULL; use IS NULL or IS NOT NULL", next.position());
        } else if (isTypedNext()) {
            return typed(tokens.take(), tokens.take());
        } else if (next.kind() == Kind.WORD || next.kind() == Kind.QUOTED_NAME) {
            throw tokens.expected("a value (text goes in single quotes)");
        }
        return number();
    }

    private Literal number() {
        Token first = tokens.peek(0);
        String sign = tokens.accept("-") || tokens.accept("+") ? first.text() : "";
        if (tokens.peek(0).kind() != Kind.NUMBER) {
            throw tokens.expected("a value");
        }
        String digits = tokens.take().text();
        if (digits.length() > LONGEST_NUMBER) {
            throw new LimitExceededException("The number at position " + (first.position() + 1)
                    + " of the filter has more than " + LONGEST_NUMBER + " digits");
        }
        try {
            return Literal.of(new BigDecimal(sign + digits));
        } catch (NumberFormatException e) {
            throw tokens.error("The exponent is out of range", first.position());
        }
    }

    private Literal typed(Token type, Token text) {
        Object value = convert(type.text().toUpperCase(Locale.ROOT), text.text());
        if (value == null) {
            throw tokens.error("Expected a valid " + type.text() + " such as '" + example(type) + "'", text.position());
        }
        return Literal.of(value);
    }

    private static @Nullable Object convert(String type, String text) {
        try {
            return switch (type) {
                case "DATE" -> LiteralText.date(text);
                case "TIME" -> LiteralText.time(text);
                case "TIMESTAMP" -> LiteralText.timestamp(text);
                case "UUID" -> LiteralText.uuid(text);
                case "FLOAT" -> Float.valueOf(text);
                case "DOUBLE" -> Double.valueOf(text);
                default -> HexFormat.of().parseHex(text);
            };
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** Null if the word names no type. */
    private static @Nullable String example(Token type) {
        return switch (type.text().toUpperCase(Locale.ROOT)) {
            case "DATE" -> "2024-12-31";
            case "TIME" -> "23:59:59.5";
            case "TIMESTAMP" -> "2024-12-31 23:59:59+01:00";
            case "UUID" -> "01234567-89ab-cdef-0123-456789abcdef";
            case "FLOAT", "DOUBLE" -> "0.1";
            case "X" -> "00ff";
            default -> null;
        };
    }
}
