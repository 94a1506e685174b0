package dev.inlay.reader.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.MemoryBudget;
import dev.inlay.concurrent.Workers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PipelineTest {
    /** A plain pool of the JDK's, so that the pipeline's own thread calls it. It gets no thread of its own. */
    private static final Executor IN_THE_CALLER = new ThreadPoolExecutor(
            0,
            1,
            0,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            task -> null,
            new ThreadPoolExecutor.CallerRunsPolicy());

    private final AtomicInteger open = new AtomicInteger();
    private final AtomicInteger made = new AtomicInteger();
    private int failAt = -1;

    /** Counts through a range; a long one breaks in two first. Each number counts as 1 MiB. */
    private final class Range implements Task<Integer> {
        private int next;
        private final int end;

        Range(int start, int end) {
            this.next = start;
            this.end = end;
            open.incrementAndGet();
        }

        @Override
        public Progress<Integer> step(boolean alone) throws IOException {
            if (end - next > 10) {
                return Progress.into(List.of(new Range(next, (next + end) / 2), new Range((next + end) / 2, end)));
            } else if (next == failAt) {
                throw new IOException("failed at " + next);
            }
            made.incrementAndGet();
            return new Progress<>(next++, 1 << 20, List.of(), next == end);
        }

        @Override
        public long cost() {
            return 1 << 20;
        }

        @Override
        public void close() {
            open.decrementAndGet();
        }
    }

    static Stream<Workers> workers() {
        return Stream.of(
                new Workers(1, null),
                new Workers(2, null),
                new Workers(8, task -> new Thread(task).start()),
                new Workers(4, IN_THE_CALLER),
                new Workers(4, neverRun -> {}),
                new Workers(4, task -> {
                    throw new RejectedExecutionException();
                }));
    }

    @ParameterizedTest
    @MethodSource("workers")
    void resultsComeInOrderWhateverTheExecutorDoes(Workers workers) throws IOException {
        List<Integer> results = new ArrayList<>();
        try (Pipeline<Integer> pipeline = start(workers)) {
            take(pipeline, results, Integer.MAX_VALUE);
        }
        assertThat(results).isEqualTo(IntStream.range(0, 5000).boxed().toList());
        assertThat(open).hasValue(0);
    }

    @ParameterizedTest
    @MethodSource("workers")
    void aFailureComesAfterTheResultsBeforeItAndEveryTaskIsClosed(Workers workers) throws IOException {
        failAt = 1234;
        List<Integer> results = new ArrayList<>();
        try (Pipeline<Integer> pipeline = start(workers)) {
            assertThatThrownBy(() -> take(pipeline, results, Integer.MAX_VALUE)).hasMessage("failed at 1234");
        }
        assertThat(results).hasSize(1234);
        assertThat(open).hasValue(0);
    }

    @Test
    void helpersRunAheadButOnlyWithinTheBudget() throws IOException {
        try (Pipeline<Integer> pipeline = start(new Workers(4, IN_THE_CALLER))) {
            take(pipeline, new ArrayList<>(), 100);
        }
        assertThat(made.get()).isBetween(101, 100 + 64 / 8 + 1);
        assertThat(open).hasValue(0);
    }

    private Pipeline<Integer> start(Workers workers) {
        Pipeline<Integer> pipeline =
                new Pipeline<>(List.of(new Range(0, 5000)), workers, MemoryBudget.ofBytes(64 << 20));
        pipeline.allowLookAhead();
        return pipeline;
    }

    private static void take(Pipeline<Integer> pipeline, List<Integer> results, int count) throws IOException {
        while (results.size() < count && !pipeline.isDrained()) {
            Integer result = pipeline.poll();
            if (result != null) {
                results.add(result);
            }
        }
    }
}
