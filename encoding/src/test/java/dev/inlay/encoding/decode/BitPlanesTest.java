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
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BitPlanesTest {
    private final MemoryBudget.Account memory = MemoryBudget.ofBytes(64 << 20).open();
    private final Random random = new Random(11);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 7, 9, 15, 20, 63, 100, 255, 300, 5000, 70_000, 1 << 30})
    void levelsKeepTheirValuesThroughAddingCopyingAndDropping(int max) {
        int[] levels = new int[7000];
        Arrays.setAll(levels, i -> i % 900 > 600 ? max : i % 50 > 30 ? levels[i - 1] : random.nextInt(max + 1));
        HybridDecoder decoder = encoded(levels, max);
        BitPlanes planes = planes(max);
        BitPlanes copy = planes(max);
        for (int at = 0, step; at < levels.length; at += step) {
            step = Math.min(levels.length - at, random.nextInt(random.nextInt(9) == 0 ? 3000 : 100));
            assertThat(planes.add(decoder, step))
                    .isEqualTo(Arrays.stream(levels, at, at + step)
                            .filter(level -> level == max)
                            .count());
            copy.add(planes, at, step);
        }
        check(planes, levels, max);
        check(copy, levels, max);

        long[] wanted = new long[Bitmaps.words(levels.length)];
        int[] kept = IntStream.range(0, levels.length)
                .filter(i -> i < 200 || (i > 400 && random.nextBoolean()))
                .toArray();
        Arrays.stream(kept).forEach(i -> Bitmaps.set(wanted, i));
        planes.keep(wanted);
        check(planes, Arrays.stream(kept).map(i -> levels[i]).toArray(), max);
    }

    @Test
    void aPackedLevelAboveTheHighestIsCorrupt() {
        HybridDecoder decoder = encoded(new int[] {0, 1, 2, 3, 2, 1, 0, 1}, 2);
        assertThatThrownBy(() -> planes(2).add(decoder, 8))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("below 3");
    }

    private void check(BitPlanes planes, int[] levels, int max) {
        assertThat(planes.size()).isEqualTo(levels.length);
        for (int level : new int[] {0, 1, random.nextInt(max + 1), max, max + 1}) {
            assertThat(IntStream.range(0, levels.length)
                            .filter(i -> (planes.atLeast(level, i / 64) >>> i & 1) != (levels[i] >= level ? 1 : 0)))
                    .as("wrongly compared with %d", level)
                    .isEmpty();
        }
    }

    private BitPlanes planes(int max) {
        BitPlanes planes = new BitPlanes(memory);
        planes.reset(max);
        return planes;
    }

    private static HybridDecoder encoded(int[] levels, int max) {
        ByteSink sink = new ByteSink();
        HybridEncoder.encode(levels, levels.length, HybridDecoder.widthFor(max), sink);
        HybridDecoder decoder = new HybridDecoder("level");
        byte[] page = Arrays.copyOf(sink.toArray(), sink.size() + Decoder.PADDING);
        decoder.open(page, 0, sink.size(), HybridDecoder.widthFor(max), max + 1);
        return decoder;
    }
}
