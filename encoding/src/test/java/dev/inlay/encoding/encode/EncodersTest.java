package dev.inlay.encoding.encode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.encoding.decode.Decoder;
import dev.inlay.encoding.decode.HybridDecoder;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class EncodersTest {
    @Example
    void hybridPacksFromTheLowestBitAndCountsRuns() {
        assertThat(hex(sink -> HybridEncoder.encode(new int[] {0, 1, 2, 3, 4, 5, 6, 7}, 8, 3, sink)))
                .isEqualTo("0388c6fa");
        int[] constant = new int[100];
        Arrays.fill(constant, 0x105);
        assertThat(hex(sink -> HybridEncoder.encode(constant, 100, 9, sink))).isEqualTo("c8010501");
        assertThat(hex(sink -> HybridEncoder.encode(constant, 0, 9, sink))).isEmpty();
    }

    @Property(seed = "1", tries = 500)
    void hybridValuesComeBack(@ForAll @IntRange(max = 31) int width, @ForAll long seed) {
        int[] values = runs(new SplittableRandom(seed), width);
        ByteSink sink = dirtySink();
        HybridEncoder.encode(values, values.length, width, sink);
        assertThat(decodeHybrid(sink, width, values.length)).isEqualTo(values);
    }

    @Property(seed = "2", tries = 500)
    void bitmapsComeBackAndBitsPastTheEndDoNotMatter(@ForAll long seed) {
        int[] bits = runs(new SplittableRandom(seed), 1);
        long[] clean = new long[bits.length / 64 + 1];
        for (int i = 0; i < bits.length; i++) {
            clean[i >>> 6] |= (long) bits[i] << i;
        }
        long[] dirty = clean.clone();
        dirty[dirty.length - 1] |= -1L << bits.length;

        ByteSink sink = dirtySink();
        HybridEncoder.encodeBits(dirty, bits.length, sink);
        assertThat(decodeHybrid(sink, 1, bits.length)).isEqualTo(bits);
        assertThat(HexFormat.of().formatHex(sink.toArray()))
                .isEqualTo(hex(other -> HybridEncoder.encodeBits(clean, bits.length, other)));
    }

    @Property(seed = "3")
    void longsArePackedAtEveryWidth(@ForAll @IntRange(max = 64) int width) {
        long[] values = new SplittableRandom(width)
                .longs(32)
                .map(value -> width == 0 ? 0 : value >>> -width)
                .toArray();
        BigInteger packed = BigInteger.ZERO;
        for (int i = 0; i < values.length; i++) {
            packed = packed.or(new BigInteger(Long.toUnsignedString(values[i])).shiftLeft(i * width));
        }
        byte[] expected = new byte[4 * width];
        for (int i = 0; i < expected.length; i++) {
            expected[i] = packed.shiftRight(8 * i).byteValue();
        }
        ByteSink sink = dirtySink();
        BitPacker.pack(values, 0, values.length, width, sink);
        assertThat(sink.toArray()).isEqualTo(expected);
    }

    @Example
    void evenStepsNeedNoBits() {
        assertThat(hex(sink -> DeltaEncoder.encode(new long[] {1, 2, 3, 4, 5}, 5, 8, sink)))
                .isEqualTo("8001" + "04" + "05" + "02" + "02" + "00000000");
    }

    @Example
    void int32DeltasWrapAndNeverUseMoreThan32Bits() {
        long[] values = {Integer.MAX_VALUE, Integer.MIN_VALUE, 0, Integer.MAX_VALUE};
        assertThat(hex(sink -> DeltaEncoder.encode(values, 4, 4, sink)))
                .startsWith("8001" + "04" + "04" + "feffffff0f" + "ffffffff0f" + "20000000")
                .hasSize(2 * (18 + 32 * 4));
    }

    @Example
    void stringsShareTheirPrefixes() {
        ByteStrings values = strings("ab", "abc");
        assertThat(hex(sink -> DeltaEncoder.encodePrefixes(values, 2, sink)))
                .isEqualTo("80010402000400000000" + "80010402040100000000" + "616263");
        assertThat(hex(sink -> DeltaEncoder.encodeLengths(values, 2, sink)))
                .isEqualTo("80010402040200000000" + "6162616263");
    }

    @Example
    void plainAndSplitStreamsHoldTheLowBytes() {
        long[] values = {0x04030201, -2};
        assertThat(hex(sink -> PlainEncoder.encode(values, 2, 2, sink))).isEqualTo("0102feff");
        assertThat(hex(sink -> PlainEncoder.encode(values, 2, 4, sink))).isEqualTo("01020304feffffff");
        assertThat(hex(sink -> StreamSplitEncoder.encode(values, 2, 4, sink))).isEqualTo("01fe02ff03ff04ff");
    }

    private static ByteStrings strings(String... values) {
        ByteStrings strings = new ByteStrings(true);
        for (String value : values) {
            strings.add(value.getBytes(UTF_8), 0, value.length());
        }
        return strings;
    }

    private static int[] runs(SplittableRandom random, int width) {
        int[] values = new int[random.nextInt(600)];
        int longest = 1 << random.nextInt(9);
        for (int at = 0; at < values.length; ) {
            int end = Math.min(values.length, at + 1 + random.nextInt(longest));
            Arrays.fill(values, at, end, (int) random.nextLong(Math.min(1L << width, Integer.MAX_VALUE)));
            at = end;
        }
        return values;
    }

    private static int[] decodeHybrid(ByteSink sink, int width, int count) {
        HybridDecoder decoder = new HybridDecoder("value");
        byte[] page = Arrays.copyOf(sink.toArray(), sink.size() + Decoder.PADDING);
        decoder.open(page, 0, sink.size(), width, Integer.MAX_VALUE);
        int[] values = new int[count];
        decoder.read(values, 0, count);
        return values;
    }

    /** A reused sink holds an earlier page's bytes, which must never show. */
    private static ByteSink dirtySink() {
        ByteSink sink = new ByteSink();
        Arrays.fill(sink.ensure(4096), (byte) 0xA5);
        return sink;
    }

    private static String hex(Consumer<ByteSink> encoder) {
        ByteSink sink = dirtySink();
        encoder.accept(sink);
        return HexFormat.of().formatHex(sink.toArray());
    }
}
