package dev.inlay.io;

import dev.inlay.concurrent.IoThreads;
import java.io.IOException;
import java.time.Duration;

/**
 * A lock for storage that cannot tell when a process dies. Its holder keeps renewing it, and others may take it once it
 * has not been renewed for a whole term. The methods of a subclass are called one at a time.
 */
public abstract class Lease implements Storage.Lock {
    private static final int RENEWALS_PER_TERM = 6;

    private final String name;
    private boolean closed;

    protected Lease(String name) {
        this.name = name;
    }

    /** Starts a new term. False if the lease has passed to another holder, or has been deleted. */
    protected abstract boolean renew() throws IOException;

    /** Deletes the lease if it is still this holder's. */
    protected abstract void release() throws IOException;

    /** Has a daemon thread renew the lease until it is closed or lost. */
    protected final void keepRenewing(Duration term) {
        IoThreads.daemon(() -> renewEvery(Math.max(1, term.toMillis() / RENEWALS_PER_TERM)))
                .start();
    }

    private synchronized void renewEvery(long millis) {
        while (!closed) {
            try {
                wait(millis);
                check();
            } catch (LockLostException | InterruptedException | IllegalStateException lostOrStorageClosed) {
                return;
            } catch (IOException e) {
                // The next turn tries again, and the holder's own check tells it if that comes too late.
            }
        }
    }

    /** Renews, so that the holder has a whole term for its next step. */
    @Override
    public final synchronized void check() throws IOException {
        if (closed || !renew()) {
            throw new LockLostException(name);
        }
    }

    @Override
    public final synchronized void close() throws IOException {
        if (!closed) {
            closed = true;
            notifyAll();
            release();
        }
    }
}
