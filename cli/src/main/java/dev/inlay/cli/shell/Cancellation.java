package dev.inlay.cli.shell;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.util.Deque;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;

/**
 * What Ctrl-C does. The process waits while the command unwinds on its own thread, so that try-with-resources discards
 * its output as after any failure. The command learns of it from {@link #check()}, which progress bars call, or else
 * from an interrupt a moment later.
 */
public final class Cancellation {
    private static final long MILLIS_BEFORE_INTERRUPT = 500;
    private static final long MILLIS_BEFORE_GIVING_UP = 10_000;

    private final Thread command = Thread.currentThread();
    private final CountDownLatch cancelled = new CountDownLatch(1);
    private final CountDownLatch finished = new CountDownLatch(1);
    private final Deque<Closeable> cleanups = new ConcurrentLinkedDeque<>();
    private final Object publishing = new Object();
    private volatile boolean mayHaveOutput = true;

    Cancellation() {}

    /** Work that must not be cut short. */
    public interface Step {
        void run() throws IOException;
    }

    public boolean isCancelled() {
        return cancelled.getCount() == 0;
    }

    /** Throws once the user has cancelled. Any thread may call it. */
    public void check() {
        if (isCancelled()) {
            throw new CancellationException();
        }
    }

    /** Registers work, such as deleting a temporary file, for when the command ends in any way. The last runs first. */
    public void atEnd(Closeable cleanup) {
        cleanups.push(cleanup);
    }

    /** Says that the command writes no file, so that Ctrl-C does not wait while a full pipe holds it up. */
    public void nothingToDiscard() {
        mayHaveOutput = false;
    }

    /** Runs a commit: not at all if the user has cancelled, and else to its end. */
    public void publish(Step commit) throws IOException {
        synchronized (publishing) {
            check();
            commit.run();
        }
    }

    void cancelAtShutdown() {
        Runtime.getRuntime().addShutdownHook(new Thread("inlay-cancel") {
            @Override
            public void run() {
                cancel();
            }
        });
    }

    void cancel() {
        cancelled.countDown();
        if (!await(finished, MILLIS_BEFORE_INTERRUPT) && mayHaveOutput) {
            synchronized (publishing) {
                command.interrupt();
            }
            if (!await(finished, MILLIS_BEFORE_GIVING_UP)) {
                finish();
            }
        }
    }

    void awaitCancel(long millis) {
        await(cancelled, millis);
    }

    void finish() {
        for (Closeable cleanup = cleanups.poll(); cleanup != null; cleanup = cleanups.poll()) {
            try {
                cleanup.close();
            } catch (IOException | RuntimeException ignored) {
                // The command's outcome stands, and the other cleanups must still run.
            }
        }
        finished.countDown();
    }

    private static boolean await(CountDownLatch event, long millis) {
        try {
            return event.await(millis, MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
