package dev.inlay.test.fuzz;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A number in a sound struct of Thrift's compact protocol: an integer, or the length of a binary or of a long list.
 *
 * @param path the ids of the fields that lead to it, such as {@code 4.3} for a row group's row count in a footer
 */
record ThriftNumber(String path, int start, int end, long value, boolean signed) {
    /** The numbers of the struct that the bytes begin with, in order. */
    static List<ThriftNumber> in(byte[] struct) {
        List<ThriftNumber> numbers = new ArrayList<>();
        walkStruct(ByteBuffer.wrap(struct), "", numbers);
        return numbers;
    }

    /** The struct with another value here, which takes at least {@code width} bytes. Later numbers may move. */
    byte[] set(byte[] struct, long other, int width) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(struct, 0, start);
        long rest = signed ? (other << 1) ^ (other >> 63) : other;
        for (int bytes = 1; rest >>> 7 != 0 || bytes < width; rest >>>= 7, bytes++) {
            out.write((int) rest | 0x80);
        }
        out.write((int) rest);
        out.write(struct, end, struct.length - end);
        return out.toByteArray();
    }

    private static void walkStruct(ByteBuffer in, String prefix, List<ThriftNumber> numbers) {
        for (int id = 0, header; (header = in.get() & 0xFF) != 0; ) {
            id = header > 15 ? id + (header >> 4) : (int) read(in, "", true).value;
            walkValue(in, header & 15, prefix + id, numbers);
        }
    }

    private static void walkValue(ByteBuffer in, int type, String path, List<ThriftNumber> numbers) {
        switch (type) {
            case 1, 2 -> {}
            case 3 -> in.get();
            case 4, 5, 6 -> numbers.add(read(in, path, true));
            case 8 -> {
                int length = length(in, path, numbers);
                in.position(in.position() + length);
            }
            case 9 -> {
                int header = in.get() & 0xFF;
                for (int left = header < 0xF0 ? header >> 4 : length(in, path, numbers); left > 0; left--) {
                    // A boolean takes a byte in a list, and none in a struct.
                    walkValue(in, Math.max(3, header & 15), path, numbers);
                }
            }
            case 12 -> walkStruct(in, path + ".", numbers);
            default -> throw new IllegalArgumentException("Inlay writes no Thrift type " + type);
        }
    }

    private static int length(ByteBuffer in, String path, List<ThriftNumber> numbers) {
        ThriftNumber length = read(in, path, false);
        numbers.add(length);
        return (int) length.value;
    }

    private static ThriftNumber read(ByteBuffer in, String path, boolean signed) {
        int start = in.position();
        long bits = 0;
        for (int shift = 0, next = -1; next < 0; shift += 7) {
            next = in.get();
            bits |= (next & 0x7FL) << shift;
        }
        return new ThriftNumber(path, start, in.position(), signed ? (bits >>> 1) ^ -(bits & 1) : bits, signed);
    }
}
