package dev.inlay.filter;

import dev.inlay.InvalidValueException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The pattern of a {@code LIKE}, with its escapes resolved. Immutable. */
public final class LikePattern implements Serializable {
    /** The symbol of {@code _}. */
    public static final int ANY_CHARACTER = -1;

    /** The symbol of {@code %}. */
    public static final int ANY_TEXT = -2;

    static final int NO_ESCAPE = -1;

    private final int[] symbols;

    private LikePattern(int[] symbols) {
        int count = 0;
        for (int symbol : symbols) {
            if (symbol != ANY_TEXT || count == 0 || symbols[count - 1] != ANY_TEXT) {
                symbols[count++] = symbol;
            }
        }
        this.symbols = Arrays.copyOf(symbols, count);
    }

    static LikePattern of(String pattern, int escape) {
        int[] symbols = pattern.codePoints().toArray();
        int count = 0;
        for (int i = 0; i < symbols.length; i++) {
            int next = symbols[i];
            if (next != escape) {
                symbols[count++] = next == '%' ? ANY_TEXT : next == '_' ? ANY_CHARACTER : next;
            } else if (++i < symbols.length) {
                symbols[count++] = symbols[i];
            } else {
                throw new InvalidValueException("The pattern ends with its escape character");
            }
        }
        return new LikePattern(Arrays.copyOf(symbols, count));
    }

    static LikePattern startingWith(String text) {
        return new LikePattern(
                IntStream.concat(text.codePoints(), IntStream.of(ANY_TEXT)).toArray());
    }

    static LikePattern endingWith(String text) {
        return new LikePattern(
                IntStream.concat(IntStream.of(ANY_TEXT), text.codePoints()).toArray());
    }

    static LikePattern containing(String text) {
        return new LikePattern(IntStream.concat(IntStream.of(ANY_TEXT), IntStream.of(startingWith(text).symbols))
                .toArray());
    }

    /** A copy of the code points and wildcards, among which no {@link #ANY_TEXT} follows another. */
    public int[] symbols() {
        return symbols.clone();
    }

    /** The text before the first wildcard. */
    public String prefix() {
        return new String(symbols, 0, prefixLength());
    }

    private int prefixLength() {
        int length = 0;
        while (length < symbols.length && symbols[length] >= 0) {
            length++;
        }
        return length;
    }

    boolean isPlain() {
        return prefixLength() == symbols.length;
    }

    boolean isPrefix() {
        return prefixLength() == symbols.length - 1 && symbols[symbols.length - 1] == ANY_TEXT;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LikePattern pattern && Arrays.equals(symbols, pattern.symbols);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(symbols);
    }

    /** The pattern as filter text, with an {@code ESCAPE} if it needs one. */
    @Override
    public String toString() {
        boolean escapes = Arrays.stream(symbols).anyMatch(symbol -> symbol == '%' || symbol == '_');
        StringBuilder text = new StringBuilder();
        for (int symbol : symbols) {
            if (escapes && (symbol == '%' || symbol == '_' || symbol == '!')) {
                text.append('!');
            }
            text.appendCodePoint(symbol == ANY_TEXT ? '%' : symbol == ANY_CHARACTER ? '_' : symbol);
        }
        return Literal.of(text) + (escapes ? " ESCAPE '!'" : "");
    }
}
