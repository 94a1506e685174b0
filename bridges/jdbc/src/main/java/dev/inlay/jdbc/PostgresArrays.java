package dev.inlay.jdbc;

import dev.inlay.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.sql.SQLDataException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Arrays as PostgreSQL sends them, which is what its driver's {@code getBytes} returns. One is either text in braces, or
 * binary: the number of dimensions, flags, the elements' type, each dimension's length and first index, and then each
 * element after its length. All of those take four bytes, so only a binary array starts with a zero.
 */
final class PostgresArrays {
    private static final byte[] NULL = {'N', 'U', 'L', 'L'};

    private PostgresArrays() {}

    /** Refuses an array that lists of this depth, or text at depth 0, would not keep. The driver does not tell its shape. */
    static void check(byte @Nullable [] sent, int depth) throws SQLDataException {
        if (sent == null || (depth == 0 && sent[0] != 0)) {
            return;
        }
        boolean fromOne = sent[0] != '[';
        int dimensions = 0;
        if (sent[0] == 0) {
            ByteBuffer header = ByteBuffer.wrap(sent);
            dimensions = header.getInt(0);
            for (int i = 0; i < dimensions; i++) {
                fromOne &= header.getInt(16 + 8 * i) == 1;
            }
        } else if (sent[1] != '}') {
            while (sent[dimensions] == '{') {
                dimensions++;
            }
        }
        if (!fromOne) {
            throw new SQLDataException(
                    "the array's indexes do not start at 1; select a slice [:] of it, whose indexes do, or cast it to text");
        } else if (dimensions != depth && dimensions != 0 && depth != 0) {
            throw new SQLDataException("the array is " + dimensions + "-dimensional, so it needs as many Type.list"
                    + " around the type of its elements, not " + depth);
        }
    }

    /** Appends an array of one dimension, of signed integers or else of text, without making an object of each element. */
    static void append(byte @Nullable [] sent, boolean integers, VectorBuilder out) throws SQLDataException {
        if (sent == null) {
            out.appendNull();
            return;
        }
        check(sent, 1);
        if (sent[0] == 0) {
            appendBinary(sent, integers, out.child(0));
        } else {
            appendText(sent, integers, out.child(0));
        }
        out.endValue();
    }

    private static void appendBinary(byte[] sent, boolean integers, VectorBuilder elements) {
        ByteBuffer in = ByteBuffer.wrap(sent);
        for (int at = 12 + 8 * in.getInt(0); at < sent.length; ) {
            int length = in.getInt(at);
            at += 4;
            if (length < 0) {
                elements.appendNull();
            } else if (integers) {
                elements.appendLong(length == 2 ? in.getShort(at) : length == 4 ? in.getInt(at) : in.getLong(at));
            } else {
                elements.appendBytes(sent, at, length);
            }
            at += Math.max(length, 0);
        }
    }

    private static void appendText(byte[] sent, boolean integers, VectorBuilder elements) {
        int last = sent.length - 1;
        byte[] unquoted = null;
        for (int at = 1; at < last; at++) {
            if (sent[at] == '"') {
                unquoted = unquoted != null ? unquoted : new byte[last];
                int length = 0;
                for (at++; sent[at] != '"'; at++) {
                    at += sent[at] == '\\' ? 1 : 0;
                    unquoted[length++] = sent[at];
                }
                at++;
                elements.appendBytes(unquoted, 0, length);
                continue;
            }
            int start = at;
            while (at < last && sent[at] != ',') {
                at++;
            }
            if (Arrays.equals(sent, start, at, NULL, 0, NULL.length)) {
                elements.appendNull();
            } else if (integers) {
                elements.appendLong(integer(sent, start, at));
            } else {
                elements.appendBytes(sent, start, at - start);
            }
        }
    }

    /** The digits of the least long wrap around to itself, which negating leaves as it is. */
    private static long integer(byte[] text, int start, int end) {
        boolean negative = text[start] == '-';
        long value = 0;
        for (int at = negative ? start + 1 : start; at < end; at++) {
            value = 10 * value + (text[at] - '0');
        }
        return negative ? -value : value;
    }
}
