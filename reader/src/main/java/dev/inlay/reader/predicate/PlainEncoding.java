package dev.inlay.reader.predicate;

import dev.inlay.schema.Kind;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import java.math.BigInteger;

/** Single fixed-width values in the plain encoding, which statistics hold and bloom filters hash. */
public final class PlainEncoding {
    private PlainEncoding() {}

    public static byte[] of(long bits, PrimitiveType type) {
        return of(BigInteger.valueOf(bits), type);
    }

    /** Two's complement, extended or cut to the type's width. */
    public static byte[] of(BigInteger bits, PrimitiveType type) {
        byte[] shortest = bits.toByteArray();
        byte[] plain = new byte[type.byteWidth()];
        for (int i = 0; i < plain.length; i++) {
            plain[isBigEndian(type) ? plain.length - 1 - i : i] =
                    i < shortest.length ? shortest[shortest.length - 1 - i] : (byte) (shortest[0] >> 7);
        }
        return plain;
    }

    /** The bits, with the sign extended. */
    public static long toLong(byte[] plain, PrimitiveType type) {
        if (isBigEndian(type)) {
            return saturated(plain, 0, plain.length);
        }
        long bits = plain[plain.length - 1];
        for (int i = plain.length - 2; i >= 0; i--) {
            bits = (bits << 8) | (plain[i] & 0xFF);
        }
        return bits;
    }

    /** A big-endian two's complement number, or the nearest long if it is none. */
    public static long saturated(byte[] bytes, int start, int length) {
        long number = length == 0 ? 0 : bytes[start];
        for (int i = start + 1; i < start + length; i++) {
            if ((number << 8) >> 8 != number) {
                return number < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
            }
            number = (number << 8) | (bytes[i] & 0xFF);
        }
        return number;
    }

    static boolean isBigEndian(PrimitiveType type) {
        return type.kind() == Kind.DECIMAL
                && type.physical() != PhysicalType.INT32
                && type.physical() != PhysicalType.INT64;
    }
}
