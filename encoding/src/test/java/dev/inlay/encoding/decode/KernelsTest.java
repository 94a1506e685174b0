package dev.inlay.encoding.decode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.MemoryBudget;
import dev.inlay.encoding.encode.ByteSink;
import dev.inlay.encoding.encode.HybridEncoder;
import dev.inlay.vector.Bitmaps;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Each kernel beside the plain way to the same result. */
class KernelsTest {
    private final MemoryBudget.Account memory = MemoryBudget.ofBytes(64 << 20).open();
    private final Random random = new Random(11);

    @Test
    void deltasOfEveryWidthAreAddedUpInPiecesOfAnyLength() {
        // One block of 128 deltas in one miniblock, after a first value of 7. The least delta is -2.
        byte[] header = {(byte) 0x80, 1, 1, (byte) 0x81, 1, 14, 3};
        for (int width = 0; width <= 64; width++) {
            byte[] page = noise(header.length + 1 + 16 * width);
            System.arraycopy(header, 0, page, 0, header.length);
            page[header.length] = (byte) width;
            long[] expected = new long[129];
            expected[0] = 7;
            for (int i = 0; i < 128; i++) {
                expected[i + 1] = expected[i] - 2 + bits(page, 8 * (header.length + 1) + i * width, width);
            }
            for (int longest : new int[] {7, 40, 1000}) {
                DeltaDecoder decoder = new DeltaDecoder();
                decoder.open(page, 0, page.length - Decoder.PADDING);
                long[] actual = new long[expected.length];
                for (int at = 0, step; at < actual.length; at += step) {
                    step = Math.min(actual.length - at, 1 + random.nextInt(longest));
                    decoder.read(actual, at, step);
                }
                assertThat(actual).as("width %d", width).isEqualTo(expected);
            }
        }
    }

    @Test
    void pairsOfNarrowIdsGiveEachSlotItsEntryOrNull() {
        for (int round = 0; round < 300; round++) {
            int width = 1 + round % NarrowIds.MAX_WIDTH;
            // Some writers use more bits than the dictionary needs, and a page may need less than all of it.
            long[] entries = random.longs(1 + random.nextInt(2 << width)).toArray();
            int size = 1 + random.nextInt(2000);
            long[] validity = random.longs(Bitmaps.words(size)).toArray();
            double nulls = random.nextDouble() * random.nextDouble();
            for (int i = 0; i < size; i++) {
                Bitmaps.put(validity, i, i > 0 && random.nextDouble() < nulls ? 0 : 1, 1);
            }
            int[] ids = idsWithRuns(Bitmaps.count(validity, 0, size), Math.min(entries.length, 1 << width));
            NarrowIds narrow = narrow(open(ids, width, entries.length), ids.length);

            long[] expectedEntries = new long[size];
            int[] expectedIds = new int[size];
            for (int i = 0, next = 0; i < size; i++) {
                expectedIds[i] = Bitmaps.get(validity, i) ? ids[next++] : entries.length;
                expectedEntries[i] = Bitmaps.get(validity, i) ? entries[expectedIds[i]] : 0;
            }
            long[] values = new long[size + NarrowIds.SLACK];
            PrimitiveArrayType<long[]> longs = (PrimitiveArrayType<long[]>) ArrayType.LONGS;
            narrow.lookUp(PairTable.of(longs, entries, entries.length, width), validity, size, values);
            assertThat(Arrays.copyOf(values, size)).isEqualTo(expectedEntries);
            int[] slotIds = new int[size + NarrowIds.SLACK];
            narrow.lookUp(PairTable.ofIds(entries.length, width), validity, size, slotIds);
            assertThat(Arrays.copyOf(slotIds, size)).isEqualTo(expectedIds);
            int[] drained = new int[ids.length];
            narrow.drainTo(drained);
            assertThat(drained).isEqualTo(ids);
        }
    }

    @Test
    void oneIdPastTheDictionaryIsFoundWhereverItStands() {
        for (int round = 0; round < 600; round++) {
            int width = 1 + random.nextInt(round % 2 == 0 ? NarrowIds.MAX_WIDTH : 18);
            int limit = 1 + random.nextInt((1 << width) - 1);
            int[] ids = idsWithRuns(1 + random.nextInt(900), limit);
            ids[random.nextInt(ids.length)] = random.nextBoolean() ? limit : (1 << width) - 1;
            HybridDecoder decoder = open(ids, width, limit);
            assertThatThrownBy(() -> {
                        int first = random.nextInt(ids.length);
                        decoder.read(new int[first], 0, first);
                        decoder.read(new int[ids.length], first, ids.length - first);
                    })
                    .isInstanceOf(CorruptFileException.class)
                    .hasMessageContaining("out of range");
            if (width <= NarrowIds.MAX_WIDTH) {
                assertThatThrownBy(() -> narrow(open(ids, width, limit), ids.length))
                        .isInstanceOf(CorruptFileException.class)
                        .hasMessageContaining("out of range");
            }
        }
    }

    @Test
    void runsOfSingleBitsGiveTheBitmapThatTheirValuesDo() {
        for (int round = 0; round < 200; round++) {
            ByteSink runs = new ByteSink();
            int count = 0;
            for (int longest = 2 + random.nextInt(90); count < 2000; ) {
                int length = random.nextInt(longest);
                boolean packed = random.nextBoolean();
                int header = packed ? length / 3 * 2 + 1 : length << 1;
                runs.put(new byte[] {(byte) header, 1}, 0, header < 128 ? 1 : 2);
                runs.put(packed ? noise(length) : new byte[] {(byte) random.nextInt(2)}, 0, packed ? length / 3 : 1);
                count += packed ? length / 3 * 8 : length;
            }
            // The last run repeats a value that one bit cannot hold.
            runs.put(new byte[] {8 << 1, 2}, 0, 2);
            int[] expected = new int[count];
            open(runs, 1, 2).read(expected, 0, count);

            HybridDecoder decoder = open(runs, 1, 2);
            long[] bitmap = random.longs(Bitmaps.words(count + 20)).toArray();
            int done = 0;
            for (int step; done < count - 200; done += step) {
                step = 1 + random.nextInt(count - 200 - done);
                assertThat(decoder.readBits(bitmap, done, step))
                        .isEqualTo(Arrays.stream(expected, done, done + step).sum());
            }
            for (int i = 0; i < done; i++) {
                expected[i] -= Bitmaps.get(bitmap, i) ? 1 : 0;
            }
            assertThat(Arrays.copyOf(expected, done)).isEqualTo(new int[done]);
            assertThatThrownBy(() -> decoder.readBits(bitmap, 0, 220)).hasMessageContaining("out of range");
        }
    }

    private NarrowIds narrow(HybridDecoder decoder, int count) {
        NarrowIds narrow = new NarrowIds(memory);
        for (int step; count > 0; count -= step) {
            step = 1 + random.nextInt(count);
            assertThat(narrow.accepts(decoder, step)).isTrue();
            narrow.add(decoder, step);
        }
        return narrow;
    }

    private int[] idsWithRuns(int count, int limit) {
        int[] ids = random.ints(count, 0, limit).toArray();
        for (int at = random.nextInt(500); at < count; at += random.nextInt(500)) {
            Arrays.fill(ids, at, Math.min(count, at + random.nextInt(200)), ids[at]);
        }
        return ids;
    }

    private HybridDecoder open(int[] ids, int width, int limit) {
        ByteSink sink = new ByteSink();
        HybridEncoder.encode(ids, ids.length, width, sink);
        return open(sink, width, limit);
    }

    private HybridDecoder open(ByteSink sink, int width, int limit) {
        byte[] page = noise(sink.size());
        System.arraycopy(sink.toArray(), 0, page, 0, sink.size());
        HybridDecoder decoder = new HybridDecoder("id");
        decoder.open(page, 0, sink.size(), width, limit);
        return decoder;
    }

    /** Random bytes, with random padding. */
    private byte[] noise(int length) {
        byte[] bytes = new byte[length + Decoder.PADDING];
        random.nextBytes(bytes);
        return bytes;
    }

    private static long bits(byte[] bytes, int from, int count) {
        long value = 0;
        for (int i = 0; i < count; i++) {
            value |= ((bytes[(from + i) / 8] >> ((from + i) % 8)) & 1L) << i;
        }
        return value;
    }
}
