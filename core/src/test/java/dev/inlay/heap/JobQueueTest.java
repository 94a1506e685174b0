package dev.inlay.heap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.heap.JobQueue.Job;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The heap has 100,000 bytes here. Unless a test sets a short pause, no wait ends by the clock. */
@Timeout(120)
class JobQueueTest {
    private static final long HEAP = 100_000;

    private final MemoryBudget budget = MemoryBudget.ofBytes(75_000);
    private final List<MemoryBudget.Account> accounts = new CopyOnWriteArrayList<>();
    private JobQueue queue = new JobQueue(HEAP, TimeUnit.HOURS.toNanos(1));

    @Test
    void noMoreRunAtOnceThanFitAndAllFinish() throws Exception {
        AtomicInteger running = new AtomicInteger();
        List<FutureTask<Integer>> jobs = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
            jobs.add(start(() -> {
                Job job = scan(12_000);
                int atOnce = running.incrementAndGet();
                Thread.sleep(1);
                running.decrementAndGet();
                job.close();
                return atOnce;
            }));
        }
        for (FutureTask<Integer> job : jobs) {
            assertThat(job.get()).isBetween(1, 4);
        }
    }

    @Test
    void aScanWaitsUntilAnotherEnds() throws Exception {
        Job first = scan(40_000);
        FutureTask<Job> second = startWaiting(() -> scan(40_000));

        first.close();

        assertThat(second.get().hasTurnFor(40_000)).isTrue();
    }

    @Test
    void aThreadDoesNotWaitForItsOwnScans() throws IOException {
        for (int i = 0; i < 5; i++) {
            assertThat(scan(40_000).hasTurnFor(40_000)).isTrue();
        }
    }

    @Test
    void threadsThatEachHoldAScanAndWantMoreAllFinish() throws Exception {
        CyclicBarrier allHoldOne = new CyclicBarrier(4);
        List<FutureTask<Integer>> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            threads.add(start(() -> {
                Job first = scan(12_000);
                allHoldOne.await();
                List<Job> held = List.of(first, scan(12_000), scan(12_000));
                held.forEach(Job::close);
                return held.size();
            }));
        }
        for (FutureTask<Integer> thread : threads) {
            assertThat(thread.get()).isEqualTo(3);
        }
    }

    @Test
    void aWriterWaitsForWritersButNotForTheScanThatFeedsIt() throws Exception {
        scan(60_000);
        Job first = start(() -> writer(30_000)).get();
        FutureTask<Job> second = start(() -> writer(30_000));
        assertThatThrownBy(() -> second.get(20, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);

        first.endTurn();

        assertThat(second.get().hasTurnFor(30_000)).isTrue();
    }

    @Test
    void aSmallScanPassesThoseThatWait() throws Exception {
        Job first = scan(60_000);
        FutureTask<Job> large = startWaiting(() -> scan(40_000));

        assertThat(start(() -> scan(50)).get().hasTurnFor(50)).isTrue();
        assertThat(large).isNotDone();
        first.close();
    }

    @Test
    void aScanThatCouldNeverFitIsRefusedWithoutWaiting() throws IOException {
        scan(40_000);

        assertThatThrownBy(() -> start(() -> scan(80_000)).get())
                .cause()
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("the memory budget is 75000");
    }

    @Test
    void scansThatStandStillLetTheNextInWhileTheHeapAllows() throws Exception {
        queue = new JobQueue(HEAP, TimeUnit.MILLISECONDS.toNanos(2));
        scan(35_000).rest();
        account().reserve(30_000, "A page");

        assertThat(start(() -> scan(40_000)).get().hasTurnFor(40_000)).isTrue();
        assertThatThrownBy(() -> start(() -> scan(50_000)).get())
                .cause()
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("which other scans and writers hold");
    }

    @Test
    void aJobThatIsOnlySlowKeepsWhatItWasPromised() throws Exception {
        queue = new JobQueue(HEAP, TimeUnit.MILLISECONDS.toNanos(2));
        scan(45_000);

        assertThatThrownBy(() -> start(() -> scan(45_000)).get()).hasCauseInstanceOf(LimitExceededException.class);
    }

    @Test
    void arraysCountForWhatTheyTakeOfTheHeapWhateverWasPromised() throws Exception {
        int array = 32 << 20;
        long footprint = MemoryPolicy.footprint(array);
        assertThat(footprint).isGreaterThan(array);
        queue = new JobQueue(2 * footprint, TimeUnit.HOURS.toNanos(1));
        MemoryBudget large = MemoryBudget.ofBytes(2 * footprint);
        try (MemoryBudget.Account memory = large.open()) {
            Job first = turn(queue.openScan(memory), 1 << 20);
            memory.part().reserve(array, "A page");
            assertThat(queue.allowsReadingAhead(large)).isFalse();
            FutureTask<Job> second = startWaiting(() -> turn(queue.openScan(large.open()), footprint - array));

            memory.release(array);
            first.close();

            assertThat(second.get().hasTurnFor(footprint - array)).isTrue();
            assertThat(large.footprint()).isZero();
        }
    }

    @Test
    void closingOrInterruptingEndsAWait() throws Exception {
        scan(40_000);
        Job closed = queue.openScan(account());
        FutureTask<Job> waiting = startWaiting(() -> turn(closed, 40_000));
        closed.close();
        waiting.get();

        assertThatThrownBy(() -> start(() -> {
                            Thread.currentThread().interrupt();
                            return scan(40_000);
                        })
                        .get())
                .hasCauseInstanceOf(InterruptedIOException.class);
        assertThat(queue.allowsReadingAhead(budget)).isTrue();
    }

    @Test
    void aScanThatIsLostToTheCollectorGivesUpItsTurn() throws Exception {
        scan(40_000).enqueue();

        assertThat(start(() -> scan(40_000)).get().hasTurnFor(40_000)).isTrue();
        assertThat(queue.hasSeveralJobs()).isFalse();
    }

    private MemoryBudget.Account account() {
        MemoryBudget.Account account = budget.open();
        accounts.add(account);
        return account;
    }

    private Job scan(long bytes) throws IOException {
        return turn(queue.openScan(account()), bytes);
    }

    private Job writer(long bytes) throws IOException {
        return turn(queue.openWriter(account()), bytes);
    }

    private static Job turn(Job job, long bytes) throws IOException {
        job.awaitTurn(bytes, bytes);
        return job;
    }

    private static <T> FutureTask<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    private FutureTask<Job> startWaiting(Callable<Job> work) throws InterruptedException {
        FutureTask<Job> task = start(work);
        while (queue.allowsReadingAhead(budget) && !task.isDone()) {
            Thread.sleep(1);
        }
        assertThat(task).isNotDone();
        return task;
    }
}
