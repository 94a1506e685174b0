package dev.inlay.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.metadata.Statistics;
import dev.inlay.schema.Type;
import org.junit.jupiter.api.Test;

class PlainTextTest {
    private static final byte[] CUT = {'a', (byte) 0xC3};

    @Test
    void aPlainValueIsNeverTextWithReplacedBytes() {
        BinaryVector elements = BinaryVector.of(new byte[][] {CUT});
        assertThatThrownBy(() -> Values.get(Type.list(Type.string()), ListVector.of(new int[] {0, 1}, elements), 0))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContaining("not UTF-8");
        assertThat(Values.get(Type.string(), BinaryVector.ofStrings("a\uFFFD"), 0))
                .isEqualTo("a\uFFFD");
    }

    @Test
    void aBoundThatWasCutInsideACharacterStillShows() {
        assertThat(Statistics.of(Type.string(), 0, 0, false)
                        .withBounds(CUT, false, new byte[] {'b'}, true)
                        .min())
                .isEqualTo("a\uFFFD");
    }
}
