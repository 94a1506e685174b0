package dev.inlay.io;

import dev.inlay.concurrent.IoThreads;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A shutdown hook that can wait for the application's hooks, which Java runs at the same time and does not list.
 *
 * <p>The exiting thread starts the hooks one by one and then joins them in the same order. So the hooks before this one
 * have ended once that thread joins this one. The hooks after it are the threads that had been made, but not started,
 * when this one was started.
 */
final class LastShutdownHook extends Thread {
    private static final String NAME = "inlay-exit";
    private static final long PATIENCE_NANOS = 30_000_000_000L;
    private static final int POLL_MILLIS = 5;

    /** The exiting thread can also block for an instant on another hook, so one look proves nothing. */
    private static final int LOOKS_IN_A_ROW = 10;

    private final Consumer<LastShutdownHook> task;
    private @Nullable Thread exiting;
    private Set<Thread> startedBefore = Set.of();
    private long firstNewId;

    LastShutdownHook(Consumer<LastShutdownHook> task) {
        super(null, null, NAME, 0, false);
        this.task = task;
        setContextClassLoader(LastShutdownHook.class.getClassLoader());
    }

    @Override
    public synchronized void start() {
        exiting = currentThread();
        startedBefore = getAllStackTraces().keySet();
        firstNewId = IoThreads.daemon(() -> {}).getId();
        super.start();
    }

    @Override
    public void run() {
        task.accept(this);
    }

    /**
     * False if another hook may still be running. {@link Thread#join} needs this thread's monitor, so holding it shows
     * the exiting thread as blocked when it gets here.
     */
    @SuppressWarnings("SleepWithLock")
    synchronized boolean awaitOthers() {
        notifyAll();
        long start = System.nanoTime();
        try {
            for (int looks = 0; looks < LOOKS_IN_A_ROW; sleep(POLL_MILLIS)) {
                boolean joinsThis = exiting != null && exiting.getState() == State.BLOCKED;
                looks = joinsThis && getAllStackTraces().keySet().stream().noneMatch(this::isLaterHook) ? looks + 1 : 0;
                if (System.nanoTime() - start > PATIENCE_NANOS) {
                    return false;
                }
            }
        } catch (InterruptedException e) {
            return false;
        }
        // A hook that is a virtual thread is in no list of threads; only its carrier is.
        return getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getClass().getName().endsWith(".CarrierThread"));
    }

    /** A copy of this class from another class loader waits for this one, so it does not count. */
    private boolean isLaterHook(Thread thread) {
        return thread.getId() < firstNewId
                && !startedBefore.contains(thread)
                && !thread.getName().equals(NAME);
    }
}
