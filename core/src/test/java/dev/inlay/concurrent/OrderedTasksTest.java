package dev.inlay.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrderedTasksTest {
    private static final long LARGE = 1 << 20;

    @Test
    void resultsComeInOrderOnNoMoreThreadsThanAllowed() throws IOException {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            int threads = 1 + random.nextInt(4);
            int window = 1 + random.nextInt(8);
            AtomicInteger running = new AtomicInteger();
            AtomicInteger most = new AtomicInteger();
            List<Integer> results = new ArrayList<>();
            try (OrderedTasks<Integer> tasks = new OrderedTasks<>(IoThreads.upTo(threads))) {
                for (int i = 0; i < 40; i++) {
                    int number = i;
                    int pause = random.nextInt(50_000);
                    tasks.submit(random.nextInt(3) * LARGE, () -> {
                        most.accumulateAndGet(running.incrementAndGet(), Math::max);
                        LockSupport.parkNanos(pause);
                        running.decrementAndGet();
                        return number;
                    });
                    while (tasks.size() > (i == 39 ? 0 : window)) {
                        results.add(tasks.take());
                    }
                }
                assertThat(tasks.bytes()).isZero();
                assertThatThrownBy(tasks::take).isInstanceOf(NoSuchElementException.class);
            }
            assertThat(results).isEqualTo(IntStream.range(0, 40).boxed().toList());
            assertThat(most.get()).isLessThanOrEqualTo(threads);
        }
    }

    @Test
    void theCallerDoesAllTheWorkIfTheExecutorDropsOrRefusesIt() throws IOException {
        Executor refusing = task -> {
            throw new RejectedExecutionException();
        };
        for (Executor executor : List.<Executor>of(task -> {}, refusing)) {
            try (OrderedTasks<Thread> tasks = new OrderedTasks<>(new Workers(4, executor))) {
                for (int i = 0; i < 3; i++) {
                    tasks.submit(LARGE, Thread::currentThread);
                }
                assertThat(tasks.isReady()).isFalse();
                tasks.catchUp(2 * LARGE);
                assertThat(tasks.isReady()).isTrue();
                tasks.take();
                assertThat(tasks.isReady()).isFalse();
                assertThat(tasks.bytes()).isEqualTo(2 * LARGE);
                assertThat(tasks.take()).isSameAs(Thread.currentThread());
            }
        }
    }

    @Test
    void aFailureComesInItsTurnAndStopsLaterTasks() throws IOException {
        IOException failure = new IOException("disk full");
        AtomicBoolean laterRan = new AtomicBoolean();
        try (OrderedTasks<Boolean> tasks = new OrderedTasks<>(new Workers(1, null))) {
            tasks.submit(1, () -> true);
            tasks.submit(1, () -> {
                throw failure;
            });
            tasks.submit(1, () -> laterRan.getAndSet(true));
            tasks.catchUp(0);
            assertThat(tasks.take()).isTrue();
            assertThatThrownBy(tasks::take).isSameAs(failure);
            assertThatThrownBy(tasks::take).isSameAs(failure);
        }
        assertThat(laterRan).isFalse();
    }

    @Test
    void closingWaitsForARunningTaskThroughAnInterruptAndDropsTheRest() {
        CompletableFuture<Boolean> begun = new CompletableFuture<>();
        AtomicInteger ended = new AtomicInteger();
        Thread caller = Thread.currentThread();
        AtomicBoolean closing = new AtomicBoolean();
        try (OrderedTasks<Integer> tasks = new OrderedTasks<>(IoThreads.upTo(2))) {
            tasks.submit(LARGE, () -> {
                begun.complete(true);
                while (!closing.get() || caller.getState() != Thread.State.WAITING) {
                    LockSupport.parkNanos(100_000);
                }
                return ended.incrementAndGet();
            });
            begun.join();
            tasks.submit(LARGE, ended::incrementAndGet);
            caller.interrupt();
            closing.set(true);
        }
        assertThat(Thread.interrupted()).isTrue();
        assertThat(ended).hasValue(1);
    }
}
