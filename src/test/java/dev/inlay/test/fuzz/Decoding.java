package dev.inlay.test.fuzz;

import static dev.inlay.test.fuzz.Target.unlessRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.inlay.MemoryBudget;
import dev.inlay.encoding.decode.ArrayType;
import dev.inlay.encoding.decode.BinaryArray;
import dev.inlay.encoding.decode.Buffer;
import dev.inlay.encoding.decode.Decoder;
import dev.inlay.encoding.decode.HybridDecoder;
import dev.inlay.encoding.decode.ScratchBuffers;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntFunction;

/**
 * What holds for any decoder on any page: the outcome does not depend on the bytes around the page or on earlier use, and
 * any mix of reading, skipping and selecting agrees with reading all at once.
 *
 * @param open starts the decoder on a page, and returns what its values must stay below, or {@link #NO_LIMIT}
 * @param others further ways to get all values, which must end as reading does
 */
record Decoding<A>(
        Decoder<A> decoder,
        ArrayType<A> arrayType,
        MemoryBudget.Account memory,
        ToIntFunction<Page> open,
        List<Reading> others) {
    static final int NO_LIMIT = -1;

    private static final int LEAD = 3;

    @SuppressWarnings("ArrayRecordComponent") // Pages are never compared.
    record Page(byte[] data, int start, int end, int count) {
        static Page among(int filler, byte[] body, int count) {
            byte[] data = new byte[LEAD + body.length + Decoder.PADDING];
            Arrays.fill(data, (byte) filler);
            System.arraycopy(body, 0, data, LEAD, body.length);
            return new Page(data, LEAD, LEAD + body.length, count);
        }
    }

    interface Reading {
        /** The {@code count} values of the page that was just opened, taken in random steps. */
        long[] read(int count, int limit, Random random);
    }

    /** Returns whether the page holds {@code count} values. */
    boolean check(byte[] body, int count) throws Exception {
        Buffer<A> out = new Buffer<>(arrayType, memory);
        Page dirty = Page.among(0xFF, body, count);
        long[] all =
                unlessRefused(() -> readAll(Page.among(0, body, count), out)).orElse(null);
        assertArrayEquals(all, unlessRefused(() -> readAll(dirty, out)).orElse(null));
        Random random = new Random(Arrays.hashCode(body));
        for (Reading other : others) {
            assertArrayEquals(
                    all,
                    unlessRefused(() -> other.read(count, open.applyAsInt(dirty), random))
                            .orElse(null));
        }
        if (all != null) {
            return walk(dirty, all, out, random);
        }
        unlessRefused(() -> walk(dirty, null, out, random));
        return false;
    }

    private long[] readAll(Page page, Buffer<A> out) {
        int limit = open.applyAsInt(page);
        decoder.read(out.reserve(page.count()), 0, page.count());
        long[] values = new long[page.count()];
        for (int i = 0; i < values.length; i++) {
            values[i] = fingerprint(out.array(), i);
            assertTrue(limit == NO_LIMIT || (values[i] >= 0 && values[i] < limit));
        }
        return values;
    }

    /** Takes random steps through the page. Without {@code all}, only looks for a wrong kind of failure. */
    private boolean walk(Page page, long[] all, Buffer<A> out, Random random) {
        int limit = open.applyAsInt(page);
        ScratchBuffers scratch = new ScratchBuffers(memory);
        int[] taken = new int[page.count()];
        int size = 0;
        for (int at = 0, step; at < page.count(); at += step) {
            step = step(page.count() - at, random);
            int choice = random.nextInt(4);
            if (choice == 0 && decoder instanceof HybridDecoder runs && limit == 2) {
                int set = runs.skipBits(step);
                assertTrue(
                        all == null || set == Arrays.stream(all, at, at + step).sum());
            } else if (choice == 0) {
                decoder.skip(step);
            } else {
                int[] positions = positions(step, choice == 2 ? 1 : 1 << random.nextInt(8), random);
                A values = out.extend(size, positions.length);
                if (choice == 2) {
                    decoder.read(values, size, step);
                } else {
                    decoder.select(positions, positions.length, values, size, scratch);
                }
                for (int position : positions) {
                    taken[size++] = at + position;
                }
            }
        }
        for (int i = 0; all != null && i < size; i++) {
            assertEquals(all[taken[i]], fingerprint(out.array(), i));
        }
        return true;
    }

    static int step(int left, Random random) {
        return 1 + random.nextInt(Math.min(left, random.nextBoolean() ? 20 : 3000));
    }

    /** About one in {@code gap} of the positions below {@code span}, and always the last. */
    private static int[] positions(int span, int gap, Random random) {
        int[] positions = new int[span];
        int count = 0;
        for (int at = random.nextInt(gap); at < span - 1; at += 1 + random.nextInt(2 * gap - 1)) {
            positions[count++] = at;
        }
        positions[count++] = span - 1;
        return Arrays.copyOf(positions, count);
    }

    private static long fingerprint(Object values, int i) {
        if (values instanceof BinaryArray strings) {
            return Digest.of(strings.data(), strings.starts()[i], strings.lengths()[i]);
        } else if (values instanceof boolean[] booleans) {
            return booleans[i] ? 1 : 0;
        } else if (values instanceof float[] floats) {
            return Float.floatToRawIntBits(floats[i]);
        } else if (values instanceof double[] doubles) {
            return Double.doubleToRawLongBits(doubles[i]);
        }
        return values instanceof int[] ints ? ints[i] : ((long[]) values)[i];
    }
}
