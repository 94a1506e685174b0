package dev.inlay.dataset.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OffsetRangesTest {
    @Test
    void agreesWithASetOfBits() {
        Random random = new Random(1);
        for (int round = 0; round < 100; round++) {
            OffsetRanges ranges = new OffsetRanges(3);
            BitSet bits = new BitSet();
            for (int step = 0; step < 100; step++) {
                int from = random.nextInt(30);
                int to = from + 1 + random.nextInt(3);
                int present = bits.get(from, to).cardinality();
                assertThat(ranges.contains(from, to)).isEqualTo(present == to - from);
                assertThat(ranges.isFree(from, to)).isEqualTo(present == 0 && from >= 3);
                if (ranges.isFree(from, to)) {
                    ranges.add(from, to);
                    bits.set(from, to);
                } else if (ranges.contains(from, to) && random.nextInt(4) == 0) {
                    ranges.remove(from, to);
                    bits.clear(from, to);
                }
                assertThat(ranges.next()).isEqualTo(bits.nextClearBit(3));
                assertThat(OffsetRanges.parse(ranges.toString())).hasToString(ranges.toString());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5", "5-4", "-1-4", "5-5,3-4", "0-2,2-4", "0-2,7-9,4-5", "0-2,4-4", "0-x", "0,2"})
    void refusesOtherText(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> OffsetRanges.parse(text));
    }
}
