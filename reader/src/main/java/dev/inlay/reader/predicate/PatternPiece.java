package dev.inlay.reader.predicate;

import dev.inlay.filter.LikePattern;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** A part of a LIKE pattern between two {@code %}. It has a fixed number of characters, and no search for it steps back. */
abstract sealed class PatternPiece {
    static PatternPiece of(int[] symbols) {
        boolean plain = Arrays.stream(symbols).allMatch(symbol -> symbol >= 0);
        return plain ? new Plain(Utf8.encode(new String(symbols, 0, symbols.length))) : new Gapped(symbols);
    }

    /** Where the piece ends if it starts at {@code at}, or -1. */
    abstract int matchAt(byte[] data, int at, int end);

    /** Where the piece's first occurrence from {@code at} on ends, or -1. */
    abstract int find(byte[] data, int at, int end);

    /** Whether the text from {@code at} on ends with the piece. */
    abstract boolean isAtEnd(byte[] data, int at, int end);

    /** A piece without {@code _}. Its bytes can only match whole characters, since they are valid UTF-8. */
    private static final class Plain extends PatternPiece {
        private static final VarHandle WORD =
                MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
        private static final long ONES = 0x0101_0101_0101_0101L;

        private final byte[] bytes;

        /** Knuth, Morris and Pratt's table: for so many matched bytes, the longest shorter match that ends with them. */
        private final int[] borders;

        Plain(byte[] bytes) {
            this.bytes = bytes;
            this.borders = new int[bytes.length + 1];
            for (int i = 1; i < bytes.length; i++) {
                borders[i + 1] = advance(borders[i], bytes[i]);
            }
        }

        private int advance(int matched, byte next) {
            int border = matched;
            while (border > 0 && bytes[border] != next) {
                border = borders[border];
            }
            return bytes[border] == next ? border + 1 : 0;
        }

        @Override
        int matchAt(byte[] data, int at, int end) {
            boolean matches = bytes.length == 0
                    || (bytes.length <= end - at && Arrays.equals(bytes, 0, bytes.length, data, at, at + bytes.length));
            return matches ? at + bytes.length : -1;
        }

        @Override
        int find(byte[] data, int at, int end) {
            int next = at;
            for (int matched = 0; matched < bytes.length; matched = advance(matched, data[next++])) {
                next = matched == 0 ? skip(data, next, end - bytes.length) : next;
                if (end - next < bytes.length - matched) {
                    return -1;
                }
            }
            return next;
        }

        /** Passes over eight starts at a time, up to {@code lastStart}, while none has the piece's first and last byte. */
        private int skip(byte[] data, int from, int lastStart) {
            int span = bytes.length - 1;
            long first = ONES * (bytes[0] & 0xFF);
            long last = ONES * (bytes[span] & 0xFF);
            int at = from;
            for (; at <= lastStart && at <= data.length - span - 8; at += 8) {
                long differing = ((long) WORD.get(data, at) ^ first) | ((long) WORD.get(data, at + span) ^ last);
                long zeros = (differing - ONES) & ~differing & (ONES << 7);
                if (zeros != 0) {
                    return at + (Long.numberOfTrailingZeros(zeros) >>> 3);
                }
            }
            return at;
        }

        @Override
        boolean isAtEnd(byte[] data, int at, int end) {
            return bytes.length <= end - at && matchAt(data, end - bytes.length, end) >= 0;
        }
    }

    /** A piece with {@code _}. A search keeps a bit for each of its beginnings that ends at the present character. */
    private static final class Gapped extends PatternPiece {
        private static final long[] NOWHERE = {};

        private final int[] symbols;

        /** A bit for each {@code _}. */
        private final long[] gaps;

        /** The piece's characters, sorted. */
        private final int[] alphabet;

        /** For each of them in turn, the index of a word and the bits of its places there, for each word that has any. */
        private final long[][] places;

        /** The places that each ASCII character fits, gaps included, if one word has them all. */
        private final long[] asciiFits = new long[0x80];

        Gapped(int[] symbols) {
            this.symbols = symbols;
            this.gaps = new long[Bitmaps.words(symbols.length)];
            Map<Integer, Map<Integer, Long>> words = new TreeMap<>();
            for (int i = 0; i < symbols.length; i++) {
                if (symbols[i] == LikePattern.ANY_CHARACTER) {
                    Bitmaps.set(gaps, i);
                } else {
                    words.computeIfAbsent(symbols[i], first -> new TreeMap<>())
                            .merge(i >>> 6, 1L << i, (a, b) -> a | b);
                }
            }
            this.alphabet = words.keySet().stream().mapToInt(Integer::intValue).toArray();
            this.places = words.values().stream()
                    .map(bits -> bits.entrySet().stream()
                            .flatMapToLong(word -> LongStream.of(word.getKey(), word.getValue()))
                            .toArray())
                    .toArray(long[][]::new);
            Arrays.setAll(asciiFits, this::fitsInFirstWord);
        }

        private long[] placesOf(int character) {
            int letter = Arrays.binarySearch(alphabet, character);
            return letter < 0 ? NOWHERE : places[letter];
        }

        private long fitsInFirstWord(int character) {
            long[] own = placesOf(character);
            return gaps[0] | (own.length > 0 && own[0] == 0 ? own[1] : 0);
        }

        @Override
        int matchAt(byte[] data, int at, int end) {
            int next = at;
            for (int symbol : symbols) {
                int character = next < end ? Characters.at(data, next, end) : -1;
                if (character < 0 || (symbol != character && symbol != LikePattern.ANY_CHARACTER)) {
                    return -1;
                }
                next += Characters.length(character);
            }
            return next;
        }

        @Override
        int find(byte[] data, int at, int end) {
            if (end - at < symbols.length) {
                return -1;
            }
            return gaps.length == 1 ? findShort(data, at, end) : findLong(data, at, end);
        }

        private int findShort(byte[] data, int at, int end) {
            long whole = 1L << (symbols.length - 1);
            long matched = 0;
            for (int next = at; next < end; ) {
                int character = Characters.at(data, next, end);
                next += Characters.length(character);
                matched = (matched << 1 | 1) & (character < 0x80 ? asciiFits[character] : fitsInFirstWord(character));
                if ((matched & whole) != 0) {
                    return next;
                }
            }
            return -1;
        }

        private int findLong(byte[] data, int at, int end) {
            long[] matched = new long[gaps.length];
            for (int next = at; next < end; ) {
                int character = Characters.at(data, next, end);
                next += Characters.length(character);
                long[] own = placesOf(character);
                long carry = 1;
                for (int word = 0, pair = 0; word < matched.length; word++) {
                    long fitting = gaps[word];
                    if (pair < own.length && own[pair] == word) {
                        fitting |= own[pair + 1];
                        pair += 2;
                    }
                    long longer = matched[word] << 1 | carry;
                    carry = matched[word] >>> 63;
                    matched[word] = longer & fitting;
                }
                if (Bitmaps.get(matched, symbols.length - 1)) {
                    return next;
                }
            }
            return -1;
        }

        @Override
        boolean isAtEnd(byte[] data, int at, int end) {
            // The last characters lie in these bytes. One that is cut here only adds stray bytes before them.
            int start = (int) Math.max(at, end - 4L * symbols.length);
            int count = 0;
            for (int next = start; next < end; next += Characters.length(Characters.at(data, next, end))) {
                start += ++count > symbols.length ? Characters.length(Characters.at(data, start, end)) : 0;
            }
            return matchAt(data, start, end) >= 0;
        }
    }
}
