package dev.inlay.format;

import static java.lang.Long.rotateLeft;

import dev.inlay.vector.ValueOrder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** XXH64 with seed 0. Numbers hash as their little-endian bytes. */
final class XxHash64 {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private static final long PRIME_1 = 0x9E3779B185EBCA87L;
    private static final long PRIME_2 = 0xC2B2AE3D27D4EB4FL;
    private static final long PRIME_3 = 0x165667B19E3779F9L;
    private static final long PRIME_4 = 0x85EBCA77C2B2AE63L;
    private static final long PRIME_5 = 0x27D4EB2F165667C5L;
    private static final int STRIPE = 32;

    private XxHash64() {}

    static long hash(int value) {
        return avalanche(absorbInt(PRIME_5 + Integer.BYTES, value));
    }

    static long hash(long value) {
        return avalanche(absorbLong(PRIME_5 + Long.BYTES, value));
    }

    static long hash(byte[] bytes, int start, int length) {
        int end = start + length;
        int at = end - length % STRIPE;
        long hash = (at > start ? absorbStripes(bytes, start, at) : PRIME_5) + length;
        for (; end - at >= Long.BYTES; at += Long.BYTES) {
            hash = absorbLong(hash, (long) LONGS.get(bytes, at));
        }
        if (end - at >= Integer.BYTES) {
            hash = absorbInt(hash, ValueOrder.int32(bytes, at));
            at += Integer.BYTES;
        }
        for (; at < end; at++) {
            hash = rotateLeft(hash ^ ((bytes[at] & 0xFF) * PRIME_5), 11) * PRIME_1;
        }
        return avalanche(hash);
    }

    private static long absorbStripes(byte[] bytes, int start, int end) {
        long a = PRIME_1;
        a += PRIME_2;
        long b = PRIME_2;
        long c = 0;
        long d = -PRIME_1;
        for (int at = start; at < end; at += STRIPE) {
            a = round(a, (long) LONGS.get(bytes, at));
            b = round(b, (long) LONGS.get(bytes, at + 8));
            c = round(c, (long) LONGS.get(bytes, at + 16));
            d = round(d, (long) LONGS.get(bytes, at + 24));
        }
        long hash = rotateLeft(a, 1) + rotateLeft(b, 7) + rotateLeft(c, 12) + rotateLeft(d, 18);
        return merge(merge(merge(merge(hash, a), b), c), d);
    }

    private static long round(long lane, long input) {
        return rotateLeft(lane + input * PRIME_2, 31) * PRIME_1;
    }

    private static long merge(long hash, long lane) {
        return (hash ^ round(0, lane)) * PRIME_1 + PRIME_4;
    }

    private static long absorbLong(long hash, long input) {
        return rotateLeft(hash ^ round(0, input), 27) * PRIME_1 + PRIME_4;
    }

    private static long absorbInt(long hash, int input) {
        return rotateLeft(hash ^ (Integer.toUnsignedLong(input) * PRIME_1), 23) * PRIME_2 + PRIME_3;
    }

    private static long avalanche(long hash) {
        long mixed = (hash ^ (hash >>> 33)) * PRIME_2;
        mixed = (mixed ^ (mixed >>> 29)) * PRIME_3;
        return mixed ^ (mixed >>> 32);
    }
}
