package dev.inlay.filter;

import dev.inlay.InvalidValueException;
import dev.inlay.LimitExceededException;
import dev.inlay.filter.Tokens.Kind;
import dev.inlay.filter.Tokens.Token;
import dev.inlay.vector.ValueClass;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the values in a filter's text, and puts the parameters in the place of its question marks. */
final class LiteralParser {
    /** Reading a number takes time in the square of its length. */
    private static final int LONGEST_NUMBER = 10_000;

    private final Tokens tokens;
    private final @Nullable Object[] parameters;
    private int usedParameters;

    LiteralParser(Tokens tokens, @Nullable Object[] parameters) {
        this.tokens = tokens;
        this.parameters = parameters;
        List<Token> marks = tokens.all("?");
        if (marks.size() != parameters.length) {
            Token fault = marks.size() > parameters.length ? marks.get(parameters.length) : tokens.end();
            String given = parameters.length + (parameters.length == 1 ? " parameter is" : " parameters are");
            throw tokens.error(given + " given for " + marks.size() + " ? outside quotes", fault.position());
        }
    }

    /** Whether what comes next can only be a value, and not a column. */
    boolean isNext() {
        return isAt(0);
    }

    /** As {@link #isNext()}, for the token so far ahead. */
    boolean isAt(int ahead) {
        Token next = tokens.peek(ahead);
        return next.kind() == Kind.NUMBER
                || next.kind() == Kind.TEXT
                || next.is("-")
                || next.is("+")
                || next.is("?")
                || isTypedAt(ahead);
    }

    private boolean isTypedAt(int ahead) {
        return tokens.peek(ahead).kind() == Kind.WORD
                && tokens.peek(ahead + 1).kind() == Kind.TEXT
                && classNamed(tokens.peek(ahead)) != null;
    }

    /** One value of an IN list, or all those of a parameter that is a collection. */
    List<Literal> literals() {
        if (!tokens.peek(0).is("?") || !(parameters[usedParameters] instanceof Collection<?> values)) {
            return List.of(literal());
        }
        tokens.take();
        usedParameters++;
        return values.stream().map(this::parameter).toList();
    }

    /** Takes NULL, or a parameter that is null, if that is what comes next. */
    boolean acceptNull() {
        if (tokens.peek(0).is("?") && parameters[usedParameters] == null) {
            usedParameters++;
            return tokens.accept("?");
        }
        return tokens.accept("NULL");
    }

    /** One key of a tuple's IN list, or all those of a parameter that is a collection of keys. */
    List<List<Literal>> keys(List<FilterColumn> columns) {
        if (tokens.peek(0).is("?")) {
            Collection<?> given = items(parameters[usedParameters], usedParameters + 1);
            if (given.stream().allMatch(item -> item instanceof List || item instanceof Object[])) {
                tokens.take();
                usedParameters++;
                return given.stream().map(key -> parameterKey(key, columns)).toList();
            }
        }
        return List.of(key(columns));
    }

    /** A value for each column, in parentheses or as one parameter. */
    List<Literal> key(List<FilterColumn> columns) {
        if (tokens.accept("?")) {
            return parameterKey(parameters[usedParameters++], columns);
        }
        tokens.expect("(", "a key in parentheses");
        List<Literal> key = new ArrayList<>(List.of(literal()));
        while (key.size() < columns.size()) {
            tokens.expect(",", "a comma and a value for " + columns.get(key.size()));
            key.add(literal());
        }
        tokens.expect(")", ") after a value for each column");
        return key;
    }

    private static Collection<?> items(@Nullable Object parameter, int number) {
        if (parameter instanceof Collection<?> items) {
            return items;
        } else if (parameter instanceof Object[] items) {
            return Arrays.asList(items);
        }
        throw new InvalidValueException(
                "Parameter " + number + " must be a key, which is a list of values, or after IN a collection of keys");
    }

    private List<Literal> parameterKey(@Nullable Object values, List<FilterColumn> columns) {
        List<Literal> key =
                items(values, usedParameters).stream().map(this::parameter).toList();
        try {
            FilterTuple.checkLength(key, columns);
        } catch (InvalidValueException e) {
            throw e.at("Parameter " + usedParameters);
        }
        return key;
    }

    /** The parameter that was read last, in a place that takes only text. */
    String asText(Literal parameter) {
        if (parameter.value() instanceof String text) {
            return text;
        }
        throw new InvalidValueException("Parameter " + usedParameters + " must be text, not " + parameter);
    }

    private Literal parameter(@Nullable Object value) {
        if (value == null) {
            throw new InvalidValueException("Parameter " + usedParameters
                    + " is null, and nothing compares with null; write IS NULL or IS NOT NULL");
        }
        try {
            return Literal.of(value);
        } catch (InvalidValueException e) {
            throw e.at("Parameter " + usedParameters);
        }
    }

    Literal literal() {
        Token next = tokens.peek(0);
        if (tokens.accept("?")) {
            return parameter(parameters[usedParameters++]);
        } else if (next.kind() == Kind.TEXT) {
            return Literal.of(tokens.take().text());
        } else if (tokens.accept("TRUE") || tokens.accept("FALSE")) {
            return Literal.of(next.is("TRUE"));
        } else if (next.is("NULL")) {
            throw tokens.error("Nothing compares with NULL; use IS NULL or IS NOT NULL", next.position());
        } else if (isTypedAt(0)) {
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
        ValueClass valueClass = Objects.requireNonNull(classNamed(type));
        Object value = valueClass == ValueClass.BYTES ? hex(text.text()) : valueClass.parse(text.text());
        if (value == null) {
            String example = Objects.requireNonNullElse(valueClass.example(), "00ff");
            throw tokens.error("Expected a valid " + type.text() + " such as '" + example + "'", text.position());
        }
        return Literal.of(value);
    }

    private static byte @Nullable [] hex(String text) {
        try {
            return HexFormat.of().parseHex(text);
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** Null if the word names no type. */
    private static @Nullable ValueClass classNamed(Token type) {
        return switch (type.text().toUpperCase(Locale.ROOT)) {
            case "DATE" -> ValueClass.DATE;
            case "TIME" -> ValueClass.TIME;
            case "TIMESTAMP" -> ValueClass.INSTANT;
            case "UUID" -> ValueClass.UUID;
            case "FLOAT" -> ValueClass.FLOAT;
            case "DOUBLE" -> ValueClass.DOUBLE;
            case "X" -> ValueClass.BYTES;
            default -> null;
        };
    }
}
