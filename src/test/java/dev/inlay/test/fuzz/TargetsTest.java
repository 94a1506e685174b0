package dev.inlay.test.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the fuzzer's targets working, without the fuzzer. */
class TargetsTest {
    static Set<String> names() {
        return Target.byName().keySet();
    }

    @ParameterizedTest
    @MethodSource("names")
    void aTargetAcceptsItsSeedsAndRefusesSomeDamage(String name) throws Exception {
        Target target = Target.byName().get(name);
        Random random = new Random(1);
        List<byte[]> seeds = target.seeds(random);
        int accepted = 0;
        int refused = 0;
        for (byte[] seed : seeds) {
            accepted += target.check(seed) ? 1 : 0;
            seed[random.nextInt(seed.length)] = (byte) random.nextInt();
            refused += target.check(Arrays.copyOf(seed, seed.length - random.nextInt(2))) ? 0 : 1;
        }
        assertThat(accepted).isEqualTo(seeds.size());
        assertThat(refused).isPositive();
    }
}
