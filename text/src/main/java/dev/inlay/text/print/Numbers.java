package dev.inlay.text.print;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.inlay.vector.BinaryVector;
import java.util.Arrays;
import tools.jackson.core.io.NumberOutput;

/** Numbers as exact decimal text. */
final class Numbers {
    private static final int MAX_LONG_BYTES = 20;

    private Numbers() {}

    static void writeLong(long value, TextBuffer out) {
        out.size = NumberOutput.outputLong(value, out.reserve(MAX_LONG_BYTES), out.size);
    }

    static void writeUnsigned(long value, TextBuffer out) {
        if (value >= 0) {
            writeLong(value, out);
        } else {
            long tens = (value >>> 1) / 5;
            writeLong(tens, out);
            out.add((char) ('0' + value - tens * 10));
        }
    }

    static void writeFloat(float value, Syntax syntax, TextBuffer out) {
        if (Float.isFinite(value)) {
            out.size = NumberOutput.outputFloat(value, out.reserve(NumberOutput.MAX_FLOAT_BYTES), out.size);
        } else {
            writeDouble(value, syntax, out);
        }
    }

    static void writeDouble(double value, Syntax syntax, TextBuffer out) {
        if (Double.isFinite(value)) {
            out.size = NumberOutput.outputDouble(value, out.reserve(NumberOutput.MAX_DOUBLE_BYTES), out.size);
        } else {
            syntax.writeText(Double.toString(value), out);
        }
    }

    /** Writes exactly {@code scale} digits after the point. */
    static void writeDecimal(long unscaled, int scale, TextBuffer out) {
        byte[] text = out.reserve(MAX_LONG_BYTES + 2L + scale);
        int first = out.size + (unscaled < 0 ? 1 : 0);
        int end = NumberOutput.outputLong(unscaled, text, out.size);
        if (scale > 0) {
            int zeros = scale + 1 - (end - first);
            if (zeros > 0) {
                System.arraycopy(text, first, text, first + zeros, end - first);
                Arrays.fill(text, first, first + zeros, (byte) '0');
                end += zeros;
            }
            System.arraycopy(text, end - scale, text, end - scale + 1, scale);
            text[end - scale] = '.';
            end++;
        }
        out.size = end;
    }

    /** Most values of a wide decimal column fit a long, and need no {@code BigDecimal}. */
    static void writeDecimal(BinaryVector values, int index, int scale, TextBuffer out) {
        byte[] bytes = values.array();
        int start = values.start(index);
        int end = start + values.length(index);
        long unscaled = start < end && bytes[start] < 0 ? -1 : 0;
        for (int i = start; i < end; i++) {
            if (unscaled << 8 >> 8 != unscaled) {
                out.add(values.decimal(index, scale).toPlainString().getBytes(US_ASCII));
                return;
            }
            unscaled = unscaled << 8 | (bytes[i] & 0xFF);
        }
        writeDecimal(unscaled, scale, out);
    }
}
