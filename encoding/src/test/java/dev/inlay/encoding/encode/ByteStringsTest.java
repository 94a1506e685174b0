package dev.inlay.encoding.encode;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import org.junit.jupiter.api.Test;

class ByteStringsTest {
    @Test
    void holdsNumbersOfEveryWidthInTwosComplement() {
        for (int width = 1; width <= Long.BYTES; width++) {
            long most = Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * width);
            long[] numbers = {most, -1, 0, -most - 1, most / 3, 1};
            ByteStrings strings = new ByteStrings(false);
            strings.addBigEndian(numbers, 0, 2, width);
            strings.addBigEndian(numbers, 2, numbers.length, width);
            assertThat(strings.size()).isEqualTo(numbers.length);
            assertThat(strings.plainBytes(numbers.length)).isEqualTo(width * numbers.length);
            for (int i = 0; i < numbers.length; i++) {
                assertThat(new BigInteger(strings.array(), strings.start(i), strings.length(i)))
                        .isEqualTo(numbers[i]);
            }
        }
    }
}
