package dev.inlay.reader.fetch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.MemoryBudget;
import dev.inlay.concurrent.IoThreads;
import dev.inlay.io.InputFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FetcherTest {
    private static final int COST = 100;

    private final byte[] content = new byte[20_000];
    private final MemoryBudget budget = MemoryBudget.ofBytes(1 << 20);
    private final Queue<String> requests = new ConcurrentLinkedQueue<>();
    private volatile long failAt = -1;

    private Fetcher fetcher(long window) {
        new Random(1).nextBytes(content);
        InputFile file = new InputFile() {
            @Override
            public String name() {
                return "slow";
            }

            @Override
            public long length() {
                return content.length;
            }

            @Override
            public void read(long position, byte[] buffer, int offset, int length) throws IOException {
                requests.add(position + "-" + (position + length));
                if (position == failAt) {
                    throw new IOException("broken");
                }
                System.arraycopy(content, (int) position, buffer, offset, length);
            }

            @Override
            public int requestCostInBytes() {
                return COST;
            }
        };
        return new Fetcher(file, content.length, budget, window);
    }

    private static Prefetch prefetch(int... startsAndEnds) {
        Prefetch prefetch = new Prefetch();
        for (int i = 0; i < startsAndEnds.length; i += 2) {
            prefetch.add(startsAndEnds[i], startsAndEnds[i + 1] - startsAndEnds[i]);
        }
        return prefetch;
    }

    private void assertReads(Fetcher fetcher, int start, int end) throws IOException {
        byte[] read = new byte[end - start + 1];
        fetcher.read(start, read, 1, end - start);
        assertThat(Arrays.mismatch(read, 1, read.length, content, start, end)).isEqualTo(-1);
    }

    @Test
    void mergesNearRangesAndSplitsLongOnes() throws IOException {
        try (Fetcher fetcher = fetcher(10_000)) {
            fetcher.submit(List.of(prefetch(0, 10, 1000, 1500), prefetch(110, 120, 221, 230)));
            assertReads(fetcher, 0, 120);
            assertReads(fetcher, 221, 230);
            assertReads(fetcher, 1000, 1500);
        }
        assertThat(requests).containsExactlyInAnyOrder("0-120", "221-230", "1000-1400", "1400-1500");
    }

    @Test
    void fetchesNothingTwiceThatAnotherPrefetchHolds() throws IOException {
        try (Fetcher fetcher = fetcher(10_000)) {
            Prefetch first = prefetch(100, 200);
            fetcher.submit(List.of(first));
            fetcher.submit(List.of(prefetch(50, 250)));
            fetcher.release(first);
            assertReads(fetcher, 50, 250);
        }
        assertThat(requests).containsExactlyInAnyOrder("50-100", "100-200", "200-250");
    }

    @Test
    void slidesItsWindowOverAPrefetchLargerThanIt() throws IOException {
        try (Fetcher fetcher = fetcher(3200)) {
            fetcher.submit(List.of(prefetch(0, 10_000, 10_000, 20_000)));
            for (int start = 0; start < 10_000; start += 50) {
                assertReads(fetcher, start, start + 50);
                assertReads(fetcher, 10_000 + start, 10_050 + start);
                assertThat(budget.used()).isBetween(1L, 3200L);
            }
        }
        assertThat(requests).hasSize(20_000 / 400);
        assertThat(budget.used()).isZero();
    }

    @Test
    void holdsNothingWhileTheBudgetIsTight() throws IOException {
        try (MemoryBudget.Account others = budget.open();
                Fetcher fetcher = fetcher(10_000)) {
            others.reserve(budget.limit(), "others");
            fetcher.submit(List.of(prefetch(0, 300)));
            assertReads(fetcher, 10, 20);
        }
        assertThat(requests).containsExactly("10-20");
    }

    @Test
    void failsOnlyThoseWhoReadAFailedRange() throws IOException {
        failAt = 1000;
        try (Fetcher fetcher = fetcher(10_000)) {
            fetcher.submit(List.of(prefetch(1000, 1100, 2000, 2100)));
            assertReads(fetcher, 2000, 2100);
            assertThatThrownBy(() -> assertReads(fetcher, 1050, 1060)).hasMessage("broken");
        }
    }

    @Property(seed = "5", tries = 100)
    void returnsTheFilesBytesWhateverIsPrefetchedReleasedAndRead(@ForAll long seed) throws IOException {
        long window = 1L + new Random(seed).nextInt(8000);
        try (Fetcher fetcher = fetcher(window)) {
            IoThreads.upTo(3).forEach(3, thread -> {
                Random random = new Random(seed + thread);
                List<Prefetch> held = new ArrayList<>();
                for (int step = 0; step < 30; step++) {
                    int start = random.nextInt(3000);
                    int end = start + random.nextInt(700);
                    if (random.nextInt(3) == 0) {
                        held.add(prefetch(start, end, start / 2, end / 2, 19_990, 30_000));
                        fetcher.submit(held.subList(held.size() - 1, held.size()));
                    } else if (!held.isEmpty() && random.nextInt(4) == 0) {
                        fetcher.release(held.remove(random.nextInt(held.size())));
                    }
                    assertReads(fetcher, start, end);
                    assertThat(budget.used()).isLessThanOrEqualTo(window);
                }
                held.forEach(fetcher::release);
            });
            assertThat(fetcher.plannedBytes()).isZero();
        }
        assertThat(budget.used()).isZero();
    }
}
