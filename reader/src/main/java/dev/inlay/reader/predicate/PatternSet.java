package dev.inlay.reader.predicate;

import dev.inlay.InvalidValueException;
import dev.inlay.filter.Filter;
import dev.inlay.filter.LikePattern;
import dev.inlay.schema.Type;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The byte strings that match a LIKE pattern, or if {@code negated} all others. The first piece must start a value and the
 * last must end it. Each one between is taken where it first occurs, since that leaves most room for the rest.
 */
final class PatternSet extends ValueSet {
    /** Bounds are compared with at most so many spellings of the pattern's first characters. */
    private static final int MOST_SPELLINGS = 256;

    private static final byte[] NO_BYTES = {};

    private final PatternPiece[] pieces;
    private final boolean ignoresCase;
    private final boolean negated;

    /** The values that begin as a match does. */
    private final ValueSet prefixed;

    PatternSet(Filter.Like like, boolean negated) {
        this.ignoresCase = like.ignoresCase();
        this.negated = negated;
        int[] symbols = like.pattern().symbols();
        Arrays.setAll(symbols, i -> ignoresCase ? Characters.fold(symbols[i]) : symbols[i]);
        checkCharacters(symbols);
        List<PatternPiece> split = new ArrayList<>();
        for (int start = 0, end = 0; end <= symbols.length; end++) {
            if (end == symbols.length || symbols[end] == LikePattern.ANY_TEXT) {
                split.add(PatternPiece.of(Arrays.copyOfRange(symbols, start, end)));
                start = end + 1;
            }
        }
        this.pieces = split.toArray(new PatternPiece[0]);
        List<String> prefixes = ignoresCase
                ? spellings(like.pattern().prefix())
                : List.of(like.pattern().prefix());
        this.prefixed = ValueSet.of(
                Intervals.union(prefixes.stream()
                        .map(text -> Intervals.startingWith(Utf8.encode(text)))
                        .toList()),
                Type.binary());
    }

    private static void checkCharacters(int[] symbols) {
        if (Arrays.stream(symbols)
                .anyMatch(symbol -> symbol >= Character.MIN_SURROGATE && symbol <= Character.MAX_SURROGATE)) {
            throw new InvalidValueException("The pattern has an unpaired surrogate, which no stored text can hold");
        }
    }

    /** Each way to write the prefix in upper and lower case, or as much of it as has few enough. */
    private static List<String> spellings(String prefix) {
        List<StringBuilder> spellings = List.of(new StringBuilder());
        for (int character : prefix.codePoints().toArray()) {
            List<Integer> cases = Characters.cases(character);
            if (spellings.size() * cases.size() > MOST_SPELLINGS) {
                break;
            }
            List<StringBuilder> longer = new ArrayList<>();
            for (StringBuilder start : spellings) {
                cases.forEach(next ->
                        longer.add((cases.size() == 1 ? start : new StringBuilder(start)).appendCodePoint(next)));
            }
            spellings = longer;
        }
        return spellings.stream().map(StringBuilder::toString).toList();
    }

    @Override
    boolean mark(ColumnVector values, long[] matches) {
        BinaryVector vector = (BinaryVector) values;
        byte[] data = vector.array();
        byte[] folded = NO_BYTES;
        for (int i = 0; i < vector.size(); i++) {
            int length = vector.isNull(i) ? 0 : vector.length(i);
            int start = length == 0 ? 0 : vector.start(i);
            if (ignoresCase && folded.length < length + length / 2L) {
                folded = new byte[(int) Math.min(2L * length, Integer.MAX_VALUE - 8)];
            }
            boolean found = ignoresCase
                    ? matches(folded, 0, Characters.fold(data, start, start + length, folded))
                    : matches(data, start, start + length);
            matches[i >>> 6] |= (found ? 1L : 0L) << i;
        }
        return !negated;
    }

    private boolean matches(byte[] data, int start, int end) {
        int last = pieces.length - 1;
        int at = pieces[0].matchAt(data, start, end);
        for (int i = 1; i < last && at >= 0; i++) {
            at = pieces[i].find(data, at, end);
        }
        return last == 0 ? at == end : at >= 0 && pieces[last].isAtEnd(data, at, end);
    }

    @Override
    Verdict overall() {
        return Verdict.SOME;
    }

    @Override
    Verdict between(byte[] min, byte[] max) {
        if (Arrays.equals(min, max)) {
            return Verdict.of(containsFirst(BinaryVector.of(new byte[][] {min})));
        }
        return prefixed.between(min, max) == Verdict.NONE ? Verdict.of(negated) : Verdict.SOME;
    }

    @Override
    @Nullable
    List<byte[]> encodings() {
        return null;
    }

    @Override
    int cost() {
        return ignoresCase ? 80 : 30;
    }
}
