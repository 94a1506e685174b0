package dev.inlay.s3;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;

/**
 * Counts sequential round trips. All requests are held until none of the job's threads can go on without an answer, and
 * are then answered together: that is one round. No latency is simulated or measured.
 */
final class Rounds implements LoopbackS3.Fault {
    private volatile CountDownLatch gate = new CountDownLatch(1);
    private final AtomicInteger arrivals = new AtomicInteger();
    private final AtomicInteger atServer = new AtomicInteger();
    private int count;

    int count() {
        return count;
    }

    @Override
    public HttpExecuteResponse answer(ExecutableHttpRequest server) throws IOException {
        CountDownLatch round;
        synchronized (this) {
            round = gate;
            arrivals.incrementAndGet();
        }
        try {
            round.await();
            HttpExecuteResponse real = server.call();
            return LoopbackS3.answer(real.httpResponse(), new ByteArrayInputStream(LoopbackS3.body(real)));
        } catch (InterruptedException e) {
            throw new IOException(e);
        } finally {
            atServer.decrementAndGet();
        }
    }

    <T> T run(Callable<T> job) throws Exception {
        FutureTask<T> result = new FutureTask<>(job);
        new Thread(result, "inlay-job").start();
        // A thread that was just woken still reports that it waits, so the standstill must hold for many looks.
        for (int still = 0; !result.isDone(); Thread.sleep(2)) {
            still = atServer.get() == 0 && arrivals.get() > 0 && allWait() ? still + 1 : 0;
            if (still == 25) {
                answerAll();
                still = 0; // The next standstill may have begun by the next look.
            }
        }
        return result.get();
    }

    private synchronized void answerAll() {
        count++;
        atServer.set(arrivals.getAndSet(0));
        gate.countDown();
        gate = new CountDownLatch(1);
    }

    private static boolean allWait() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("inlay-"))
                .noneMatch(thread -> thread.getState() == Thread.State.RUNNABLE);
    }
}
