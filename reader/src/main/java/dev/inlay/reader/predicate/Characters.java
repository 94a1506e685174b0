package dev.inlay.reader.predicate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The characters of stored text, which need not be valid: a byte that starts no UTF-8 sequence is a character of its own. */
final class Characters {
    /** Added to a stray byte, it gives a number that is no code point. */
    private static final int STRAY = 0x20_0000;

    private Characters() {}

    /** The character at {@code at}. */
    static int at(byte[] data, int at, int end) {
        int lead = data[at];
        if (lead >= 0) {
            return lead;
        }
        int length = Integer.numberOfLeadingZeros(~lead << 24);
        int character = lead & (0x7F >> length);
        boolean valid = length >= 2 && length <= 4 && length <= end - at;
        for (int i = 1; valid && i < length; i++) {
            valid = (data[at + i] & 0xC0) == 0x80;
            character = character << 6 | (data[at + i] & 0x3F);
        }
        boolean isSurrogate = character >= Character.MIN_SURROGATE && character <= Character.MAX_SURROGATE;
        return valid && !isSurrogate && length(character) == length ? character : STRAY + (lead & 0xFF);
    }

    /** How many bytes a character takes. */
    static int length(int character) {
        if (character < 0x80 || character > Character.MAX_CODE_POINT) {
            return 1;
        }
        return character < 0x800 ? 2 : character < 0x1_0000 ? 3 : 4;
    }

    /** One character for all that are equal under Unicode's simple case folding, which leaves the Turkish İ and ı alone. */
    static int fold(int character) {
        if (character < 0x80) {
            return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
        }
        boolean stays = character == 'İ' || character == 'ı' || character > Character.MAX_CODE_POINT;
        return stays ? character : Character.toLowerCase(Character.toUpperCase(character));
    }

    /** Writes the folded text at the start of {@code out}, which has room for half as much again, and returns its length. */
    static int fold(byte[] data, int start, int end, byte[] out) {
        int size = 0;
        for (int at = start; at < end; ) {
            if (data[at] >= 0) {
                out[size++] = (byte) fold(data[at++]);
                continue;
            }
            int character = at(data, at, end);
            at += length(character);
            int folded = fold(character);
            int length = length(folded);
            for (int i = length - 1; i > 0; i--, folded >>= 6) {
                out[size + i] = (byte) (0x80 | (folded & 0x3F));
            }
            out[size] = (byte) (length == 1 ? folded : 0xF00 >> length | folded);
            size += length;
        }
        return size;
    }

    /** All the code points that fold as this one does. */
    static List<Integer> cases(int codePoint) {
        int folded = fold(codePoint);
        if (folded >= 0x80) {
            return AllCases.BY_FOLDED.getOrDefault(folded, List.of(folded));
        }
        // The Kelvin sign and the long s are the only others that fold into ASCII.
        return IntStream.of(folded, Character.toUpperCase(folded), 0x212A, 0x17F)
                .filter(other -> fold(other) == folded)
                .distinct()
                .boxed()
                .toList();
    }

    /** Made only if a pattern starts with characters beyond ASCII. */
    private static final class AllCases {
        /** No later plane has letters with case. */
        private static final int END = 0x2_0000;

        static final Map<Integer, List<Integer>> BY_FOLDED = new HashMap<>();

        static {
            for (int character = 0x80; character < END; character++) {
                int folded = fold(character);
                if (folded != character) {
                    BY_FOLDED
                            .computeIfAbsent(folded, first -> new ArrayList<>(List.of(first)))
                            .add(character);
                }
            }
        }
    }
}
