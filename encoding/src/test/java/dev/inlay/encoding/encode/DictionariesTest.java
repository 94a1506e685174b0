package dev.inlay.encoding.encode;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class DictionariesTest {
    private static final long[] CENTRES = {0, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};

    /** Pages go from dense to scattered and back, also around the ends of the range, where offsets wrap. */
    @Property(seed = "1", tries = 300)
    void numbersGetIdsInOrderOfFirstAppearance(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        NumberDictionary dictionary = new NumberDictionary();
        Map<Long, Integer> expected = new LinkedHashMap<>();
        long centre = CENTRES[random.nextInt(CENTRES.length)];
        for (int page = 0; page < 8; page++) {
            int spread = 1 << random.nextInt(13);
            centre = random.nextInt(10) == 0 ? CENTRES[random.nextInt(CENTRES.length)] : centre;
            long[] keys = random.longs(random.nextInt(1500), -spread, spread).toArray();
            int[] wanted = new int[keys.length];
            for (int i = 0; i < keys.length; i++) {
                keys[i] += centre;
                wanted[i] = expected.computeIfAbsent(keys[i], key -> expected.size());
            }
            int[] ids = new int[keys.length];
            dictionary.intern(keys, keys.length, ids, Integer.MAX_VALUE);
            assertThat(ids).isEqualTo(wanted);
        }
        assertThat(Arrays.stream(dictionary.values(), 0, dictionary.size())
                        .boxed()
                        .toList())
                .isEqualTo(List.copyOf(expected.keySet()));
    }

    @Example
    void aPageFarPastTheLimitDoesNotGrowADictionaryToItsOwnSize() {
        long[] keys = LongStream.range(0, 100_000).toArray();
        ByteStrings strings = new ByteStrings(false);
        for (long key : keys) {
            strings.add(Long.toString(1_000_000 + key).getBytes(ISO_8859_1), 0, 7);
        }
        NumberDictionary numbers = new NumberDictionary();
        BinaryDictionary binaries = new BinaryDictionary(false);

        numbers.intern(keys, keys.length, new int[keys.length], 100);
        binaries.intern(strings, new int[keys.length], 700);

        assertThat(numbers.size()).isEqualTo(101);
        assertThat(binaries.values().size()).isBetween(101, 2000);
    }

    @Example
    void stringsGetIdsUpToTheLastByteOfTheirArrayUntilOneWouldPassTheLimit() {
        byte[] data = "abababcd".getBytes(ISO_8859_1);
        ByteSlices strings = new ByteSlices(data, new int[] {9, 0, 2, 6, 4, 1}, new int[] {9, 2, 2, 2, 2, 7}, 1, 6);
        int[] ids = {-1, -1, -1, -1, -1, -1, -1};

        assertThat(new BinaryDictionary(false).intern(strings, ids, 2, 10)).isEqualTo(4);
        assertThat(ids).containsExactly(-1, -1, 0, 0, 1, 0, -1);
    }

    /** Values are zeros but for one byte, so they differ only in length or in a single place. */
    @Property(seed = "2", tries = 200)
    void stringsThatAlmostMatchStayApart(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        BinaryDictionary dictionary = new BinaryDictionary(true);
        Map<String, Integer> expected = new LinkedHashMap<>();
        for (int page = 0; page < 4; page++) {
            ByteStrings strings = new ByteStrings(true);
            int longest = 1 + random.nextInt(60);
            int[] wanted = new int[random.nextInt(800)];
            for (int i = 0; i < wanted.length; i++) {
                byte[] value = new byte[random.nextInt(longest)];
                if (value.length > 0) {
                    value[random.nextInt(value.length)] = (byte) random.nextInt(-1, 2);
                }
                strings.add(value, 0, value.length);
                wanted[i] = expected.computeIfAbsent(new String(value, ISO_8859_1), key -> expected.size());
            }
            int[] ids = new int[wanted.length];
            dictionary.intern(strings, ids, Integer.MAX_VALUE);
            assertThat(ids).isEqualTo(wanted);
        }
        ByteStrings entries = dictionary.values();
        List<String> stored = new ArrayList<>();
        for (int id = 0; id < entries.size(); id++) {
            stored.add(new String(entries.array(), entries.start(id), entries.length(id), ISO_8859_1));
        }
        assertThat(stored).isEqualTo(List.copyOf(expected.keySet()));
    }
}
