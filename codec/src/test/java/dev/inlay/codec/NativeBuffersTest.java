package dev.inlay.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.CorruptFileException;
import dev.inlay.metadata.CompressionCodec;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NativeBuffersTest {
    private static final byte[] PAGE = Pages.sample(1, 100_000);

    @BeforeEach
    void arraysHoldUpCollections() {
        assumeTrue(Runtime.version().feature() < 25);
    }

    @Test
    void everyCodecGivesTheSameBytesInACrowd() {
        List<byte[]> alone = Pages.WRITTEN.stream()
                .map(compression -> Pages.compress(compression, PAGE))
                .toList();

        for (int i = 0; i < alone.size(); i++) {
            CompressionCodec codec = Pages.WRITTEN.get(i).codec();
            byte[] stored = alone.get(i);
            crowd();

            assertThat(Pages.compress(Pages.WRITTEN.get(i), PAGE)).isEqualTo(stored);
            assertThat(Pages.decompress(codec, stored, PAGE.length)).isEqualTo(PAGE);
            assertThatThrownBy(() -> Pages.decompress(codec, stored, PAGE.length - 1))
                    .isInstanceOf(CorruptFileException.class);
            assertThatThrownBy(() -> Pages.decompress(codec, Arrays.copyOf(stored, 500), PAGE.length))
                    .isInstanceOf(CorruptFileException.class);
        }
    }

    @Test
    void allMembersOfAGzipPageAreReadInACrowd() {
        byte[] member = Pages.compress(Compression.GZIP, PAGE);
        crowd();

        assertThat(Pages.decompress(CompressionCodec.GZIP, Pages.concat(member, member), 2 * PAGE.length))
                .isEqualTo(Pages.concat(PAGE, PAGE));
    }

    /** Has more calls under way than there are cores, after which the next gets copies. */
    private static void crowd() {
        if (!getsCopies(0)) {
            assertThat(getsCopies(Runtime.getRuntime().availableProcessors() + 1))
                    .isTrue();
        }
    }

    private static boolean getsCopies(int callsBefore) {
        try (NativeBuffers call = new NativeBuffers(PAGE, 0, 1, new byte[1], 0, 1)) {
            return call.areCopies() || (callsBefore > 0 && getsCopies(callsBefore - 1));
        }
    }
}
