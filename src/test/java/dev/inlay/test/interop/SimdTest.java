package dev.inlay.test.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.encoding.simd.Simd;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs in a JVM of its own that has the Vector API, beside the properties that are tagged {@code kernels}. */
@Tag("simd")
class SimdTest {
    @Test
    void thePropertiesInThisJvmRunOnTheSimdKernels() {
        assertThat(Simd.ENABLED).isTrue();
    }
}
