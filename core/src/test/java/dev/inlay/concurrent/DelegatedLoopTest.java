package dev.inlay.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DelegatedLoopTest {
    private static final long BYTES = 1 << 30;

    @Test
    void everyTaskRunsOnceWhateverTheExecutorDoes() throws IOException {
        Executor refusing = task -> {
            throw new RejectedExecutionException();
        };
        List<Workers> all = new ArrayList<>(List.of(new Workers(16, null)));
        for (Executor executor :
                List.<Executor>of(Runnable::run, task -> {}, refusing, task -> new Thread(task).start())) {
            all.add(new Workers(16, executor));
        }
        for (Workers workers : all) {
            AtomicIntegerArray runs = new AtomicIntegerArray(200);
            workers.delegate(runs.length(), BYTES, runs::incrementAndGet);
            assertThat(IntStream.range(0, runs.length()).map(runs::get)).containsOnly(1);
        }
    }

    @Test
    void theFailureOfTheLowestIndexComesOutOnceNoTaskRuns() {
        AtomicInteger running = new AtomicInteger();
        for (int round = 0; round < 20; round++) {
            assertThatThrownBy(() -> new Workers(16, null).delegate(100, BYTES, index -> {
                        running.incrementAndGet();
                        LockSupport.parkNanos(10_000);
                        running.decrementAndGet();
                        if (index >= 7) {
                            throw new IOException("task " + index);
                        }
                    }))
                    .hasMessage("task 7");
            assertThat(running).hasValue(0);
        }
    }

    @Test
    void anInterruptIsKeptAndLosesNoTask() throws IOException {
        AtomicInteger runs = new AtomicInteger();
        Thread.currentThread().interrupt();
        new Workers(16, null).delegate(50, BYTES, index -> runs.incrementAndGet());
        assertThat(Thread.interrupted()).isTrue();
        assertThat(runs).hasValue(50);
    }
}
