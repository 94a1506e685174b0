package dev.inlay.filter;

import dev.inlay.FilterSyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The tokens of a filter's text, and a place among them. */
final class Tokens {
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final int EXCERPT = 30;
    private static final List<String> SYMBOLS =
            List.of("<=", ">=", "<>", "!=", "==", "=", "<", ">", "(", ")", ",", ".", "->", "-", "+", "?", "[", "]");

    enum Kind {
        WORD,
        QUOTED_NAME,
        TEXT,
        NUMBER,
        SYMBOL,
        END
    }

    /** {@code text} has lost its quotes. */
    record Token(Kind kind, String text, int position) {
        /** Whether this is the keyword or symbol. */
        boolean is(String spelling) {
            return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(spelling);
        }
    }

    private final String sql;
    private final List<Token> tokens = new ArrayList<>();
    private int next;

    Tokens(String sql) {
        this.sql = sql;
        for (int at = 0; at < sql.length(); ) {
            at = Character.isWhitespace(sql.charAt(at)) ? at + 1 : scan(at);
        }
        tokens.add(new Token(Kind.END, "", sql.length()));
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(next + ahead, tokens.size() - 1));
    }

    /** All the tokens that are this keyword or symbol. */
    List<Token> all(String spelling) {
        List<Token> found = new ArrayList<>();
        for (Token token : tokens) {
            if (token.is(spelling)) {
                found.add(token);
            }
        }
        return found;
    }

    Token end() {
        return tokens.get(tokens.size() - 1);
    }

    Token take() {
        Token token = peek(0);
        next++;
        return token;
    }

    boolean accept(String spelling) {
        boolean found = peek(0).is(spelling);
        next += found ? 1 : 0;
        return found;
    }

    void expect(String spelling, String expected) {
        if (!accept(spelling)) {
            throw expected(expected);
        }
    }

    FilterSyntaxException expected(String what) {
        return error("Expected " + what, peek(0).position());
    }

    /** A message of one line that shows the text around {@code position}. */
    FilterSyntaxException error(String problem, int position) {
        int from = Math.max(0, position - EXCERPT);
        int to = Math.min(sql.length(), position + EXCERPT);
        String excerpt = (from > 0 ? "..." : "") + sql.substring(from, position) + "<HERE>"
                + sql.substring(position, to) + (to < sql.length() ? "..." : "");
        String message = problem + " at position " + (position + 1) + " of the filter: " + excerpt;
        return new FilterSyntaxException(message.replaceAll("\\R|\\p{Cntrl}", " "), position);
    }

    /** Adds the token at {@code start}, and returns where it ends. */
    private int scan(int start) {
        char first = sql.charAt(start);
        if (first == '\'' || first == '"') {
            return quoted(start, first);
        } else if (isDigit(start)
                && DATE.matcher(sql).region(start, sql.length()).lookingAt()) {
            throw error("A date goes in single quotes", start);
        } else if (sql.startsWith("&&", start) || sql.startsWith("||", start)) {
            throw error("Write AND or OR", start);
        } else if (isDigit(start) || (first == '.' && isDigit(start + 1))) {
            return add(Kind.NUMBER, start, endOfNumber(start));
        } else if (isWordPart(start)) {
            int end = start;
            while (isWordPart(end)) {
                end++;
            }
            return add(Kind.WORD, start, end);
        }
        for (String symbol : SYMBOLS) {
            if (sql.startsWith(symbol, start)) {
                return add(Kind.SYMBOL, start, start + symbol.length());
            }
        }
        throw error("Unexpected character (text goes in 'single' quotes, and odd names in \"double\")", start);
    }

    private int add(Kind kind, int start, int end) {
        tokens.add(new Token(kind, sql.substring(start, end), start));
        return end;
    }

    private int quoted(int start, char quote) {
        String single = String.valueOf(quote);
        String doubled = single.repeat(2);
        int end = sql.indexOf(quote, start + 1);
        while (end >= 0 && sql.startsWith(doubled, end)) {
            end = sql.indexOf(quote, end + 2);
        }
        if (end < 0) {
            throw error("A quote is not closed", start);
        }
        String text = sql.substring(start + 1, end).replace(doubled, single);
        tokens.add(new Token(quote == '"' ? Kind.QUOTED_NAME : Kind.TEXT, text, start));
        return end + 1;
    }

    private int endOfNumber(int start) {
        int end = endOfDigits(start);
        if (sql.startsWith(".", end)) {
            end = endOfDigits(end + 1);
        }
        if (sql.regionMatches(true, end, "e", 0, 1)) {
            int digits = sql.startsWith("-", end + 1) || sql.startsWith("+", end + 1) ? end + 2 : end + 1;
            end = isDigit(digits) ? endOfDigits(digits) : end;
        }
        if (isWordPart(end)) {
            throw error("Malformed number (a name that starts with a digit goes in double quotes)", start);
        }
        return end;
    }

    private int endOfDigits(int start) {
        int end = start;
        while (isDigit(end)) {
            end++;
        }
        return end;
    }

    private boolean isDigit(int at) {
        return at < sql.length() && sql.charAt(at) >= '0' && sql.charAt(at) <= '9';
    }

    private boolean isWordPart(int at) {
        return at < sql.length() && (Character.isLetterOrDigit(sql.charAt(at)) || sql.charAt(at) == '_');
    }
}
