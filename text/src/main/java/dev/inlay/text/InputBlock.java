package dev.inlay.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.CorruptFileException;
import dev.inlay.vector.Utf8;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;

/** Whole records of a text, in UTF-8. The array is reused. */
final class InputBlock {
    byte[] bytes = {};
    int length;
    String file = "";

    /** How many bytes of the text come before it. */
    long offset;

    LineCount linesBefore = LineCount.NONE;

    /** With its own lines. */
    LineCount linesToEnd = LineCount.NONE;

    /** Whether a quoted CSV field takes FastCSV's slower parser, which is the one that trims around quotes. */
    boolean hasOddQuotes;

    /** Some of the bytes, for a parser to change. Lines count from the first line of this block. */
    InputBlock copy(int from, int to) {
        InputBlock copy = new InputBlock();
        copy.bytes = Arrays.copyOfRange(bytes, from, to);
        copy.length = to - from;
        copy.file = file;
        copy.linesBefore = linesBefore;
        return copy;
    }

    /** The number in the whole text of a line of this block, whose first is 1. */
    long line(long line) {
        return linesBefore.total() + line;
    }

    /** Names a line for a message; the block's first is 1. */
    String place(long line) {
        return file + ", line " + line(line);
    }

    ExampleValue example(int from, int to, long line) {
        return new ExampleValue(bytes, from, to, file, line(line));
    }

    String placeOfByte(int offset) {
        return place(1 + Ascii.countLines(bytes, offset));
    }

    void checkUtf8(TextSettings options) {
        if (!Utf8.isValid(bytes, 0, length)) {
            ByteBuffer text = ByteBuffer.wrap(bytes, 0, length);
            UTF_8.newDecoder().decode(text, CharBuffer.allocate(length), true);
            throw new CorruptFileException(placeOfByte(text.position()) + ": the byte 0x"
                    + HexFormat.of().withUpperCase().toHexDigits(bytes[text.position()])
                    + " is not UTF-8; name the file's encoding, as in "
                    + options.hint(TextOption.ENCODING, Charset.forName("windows-1252")) + " or "
                    + options.hint(TextOption.ENCODING, UTF_16));
        }
    }
}
