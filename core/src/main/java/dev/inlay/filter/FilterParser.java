package dev.inlay.filter;

import dev.inlay.LimitExceededException;
import dev.inlay.filter.Filter.Operator;
import dev.inlay.filter.Tokens.Kind;
import dev.inlay.filter.Tokens.Token;
import dev.inlay.schema.ColumnPath;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a filter by recursive descent. No word is reserved: one that a test follows is a column's name. */
final class FilterParser {
    /** How deep parentheses and NOTs may nest. Redundant ones add no level to a filter, so this limit is higher. */
    private static final int MAX_NESTING = 3 * Filter.MAX_DEPTH;

    private final Tokens tokens;
    private final LiteralParser literals;

    FilterParser(String sql, Object @Nullable [] parameters) {
        this.tokens = new Tokens(sql);
        // Java passes a lone null in place of the array.
        this.literals = new LiteralParser(tokens, parameters == null ? new Object[1] : parameters);
    }

    Filter parse() {
        Filter filter = disjunction(0);
        if (tokens.peek(0).kind() != Kind.END) {
            throw tokens.expected("AND, OR or the end");
        }
        return filter;
    }

    private Filter disjunction(int nesting) {
        List<Filter> alternatives = new ArrayList<>();
        do {
            List<Filter> terms = new ArrayList<>();
            do {
                terms.add(term(nesting));
            } while (tokens.accept("AND"));
            alternatives.add(Filter.allOf(terms));
        } while (tokens.accept("OR"));
        return Filter.anyOf(alternatives);
    }

    private Filter term(int nesting) {
        if (nesting > MAX_NESTING) {
            throw new LimitExceededException("The filter nests parentheses and NOT more than " + MAX_NESTING
                    + " deep at position " + (tokens.peek(0).position() + 1) + "; flatten it");
        } else if (tokens.accept("(")) {
            Filter inner = disjunction(nesting + 1);
            tokens.expect(")", "AND, OR or )");
            return inner;
        } else if (literals.isNext()) {
            return valueFirst();
        } else if (tokens.peek(1).is(".") || startsTest(1)) {
            return test(column());
        } else if (tokens.accept("NOT")) {
            return term(nesting + 1).not();
        } else if (tokens.accept("TRUE")) {
            return Filter.allOf(List.of());
        } else if (tokens.accept("FALSE")) {
            return Filter.anyOf(List.of());
        } else if (endsTerm(tokens.peek(0)) || tokens.peek(0).is("NULL")) {
            throw tokens.expected("a column");
        }
        return test(column());
    }

    private boolean startsTest(int ahead) {
        Token next = tokens.peek(ahead);
        Token word = next.is("NOT") ? tokens.peek(ahead + 1) : next;
        return operator(next) != null
                || next.is("IS")
                || word.is("IN")
                || word.is("BETWEEN")
                || word.is("LIKE")
                || word.is("STARTS");
    }

    private static boolean endsTerm(Token token) {
        return token.kind() == Kind.END || token.is(")") || token.is("AND") || token.is("OR");
    }

    private FilterColumn column() {
        List<ColumnPath.Part> parts = new ArrayList<>();
        do {
            Kind kind = tokens.peek(0).kind();
            if (kind != Kind.WORD && kind != Kind.QUOTED_NAME) {
                throw tokens.expected("a column");
            }
            parts.add(new ColumnPath.Part(tokens.take().text(), kind == Kind.QUOTED_NAME));
        } while (tokens.accept("."));
        return Filter.col(new ColumnPath(parts));
    }

    private Filter valueFirst() {
        Literal value = literals.literal();
        Operator operator = operator(tokens.peek(0));
        if (operator == null) {
            throw tokens.expected("a comparison");
        }
        tokens.take();
        Operator mirrored = switch (operator) {
            case EQ, NE -> operator;
            case LT -> Operator.GT;
            case LE -> Operator.GE;
            case GT -> Operator.LT;
            case GE -> Operator.LE;
        };
        return column().compare(mirrored, value);
    }

    private Filter test(FilterColumn column) {
        Operator operator = operator(tokens.peek(0));
        if (operator != null) {
            tokens.take();
            return column.compare(operator, literals.literal());
        } else if (endsTerm(tokens.peek(0))) {
            return column.eq(true);
        }
        boolean is = tokens.accept("IS");
        boolean negated = tokens.accept("NOT");
        Filter test = is ? afterIs(column) : wordTest(column);
        return negated ? test.not() : test;
    }

    private Filter afterIs(FilterColumn column) {
        Token word = tokens.peek(0);
        if (tokens.accept("TRUE") || tokens.accept("FALSE")) {
            return column.isNotNull().and(column.eq(word.is("TRUE")));
        }
        tokens.expect("NULL", "NULL, TRUE or FALSE");
        return column.isNull();
    }

    private Filter wordTest(FilterColumn column) {
        if (tokens.accept("BETWEEN")) {
            Literal low = literals.literal();
            tokens.expect("AND", "AND");
            return column.between(low, literals.literal());
        } else if (tokens.accept("IN")) {
            return column.in(list());
        } else if (tokens.accept("LIKE")) {
            return like(column);
        }
        tokens.expect("STARTS", "a comparison, BETWEEN, IN, LIKE or IS");
        tokens.expect("WITH", "WITH");
        if (tokens.peek(0).is("?") || (tokens.peek(0).is("X") && literals.isNext())) {
            Literal prefix = literals.literal();
            return prefix.value() instanceof byte[] bytes
                    ? column.startsWith(bytes)
                    : column.startsWith(literals.asText(prefix));
        }
        return column.startsWith(text("a prefix").text());
    }

    private List<Literal> list() {
        tokens.expect("(", "(");
        List<Literal> values = new ArrayList<>();
        if (!tokens.accept(")")) {
            do {
                values.addAll(literals.literals());
            } while (tokens.accept(","));
            tokens.expect(")", "a comma or )");
        }
        return values;
    }

    private Filter like(FilterColumn column) {
        Token pattern = text("a pattern");
        int escape = tokens.accept("ESCAPE") ? escapeCharacter() : -1;
        int[] characters = pattern.text().codePoints().toArray();
        StringBuilder prefix = new StringBuilder();
        boolean open = false;
        for (int i = 0; i < characters.length; i++) {
            boolean escaped = characters[i] == escape;
            if (escaped && ++i == characters.length) {
                throw tokens.error("The pattern ends with its escape character", pattern.position());
            } else if (!escaped && characters[i] == '%') {
                open = true;
            } else if (open || (!escaped && characters[i] == '_')) {
                throw tokens.error(
                        "LIKE takes only a prefix, such as 'abc%' (for a plain _ or %, write 'a!_c%' ESCAPE '!')",
                        pattern.position());
            } else {
                prefix.appendCodePoint(characters[i]);
            }
        }
        return open ? column.startsWith(prefix.toString()) : column.eq(prefix.toString());
    }

    private int escapeCharacter() {
        Token escape = text("an escape character");
        if (escape.text().codePointCount(0, escape.text().length()) != 1) {
            throw tokens.error("ESCAPE takes exactly one character", escape.position());
        }
        return escape.text().codePointAt(0);
    }

    private Token text(String what) {
        Token next = tokens.peek(0);
        if (next.is("?")) {
            return new Token(Kind.TEXT, literals.asText(literals.literal()), next.position());
        } else if (next.kind() != Kind.TEXT) {
            throw tokens.expected(what + " in single quotes");
        }
        return tokens.take();
    }

    private static @Nullable Operator operator(Token token) {
        return switch (token.kind() == Kind.SYMBOL ? token.text() : "") {
            case "=", "==" -> Operator.EQ;
            case "!=", "<>" -> Operator.NE;
            case "<" -> Operator.LT;
            case "<=" -> Operator.LE;
            case ">" -> Operator.GT;
            case ">=" -> Operator.GE;
            default -> null;
        };
    }
}
