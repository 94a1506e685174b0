package dev.inlay.http;

import dev.inlay.io.TransientException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An answer's body whose reads time out. The JDK's own timeout ends with the headers, and its stream waits for ever. */
final class TimedBody extends InputStream implements HttpResponse.BodySubscriber<InputStream> {
    private final Duration timeout;

    // All guarded by this.
    private final ArrayDeque<ByteBuffer> arrived = new ArrayDeque<>();
    private Flow.@Nullable Subscription subscription;
    private boolean requested = true;
    private boolean closed;
    private boolean complete;
    private boolean broken;

    TimedBody(Duration timeout) {
        this.timeout = timeout;
    }

    @Override
    public CompletionStage<InputStream> getBody() {
        return CompletableFuture.completedFuture(this);
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        boolean wanted;
        synchronized (this) {
            subscription = given;
            wanted = !closed;
        }
        if (wanted) {
            given.request(1);
        } else {
            given.cancel();
        }
    }

    @Override
    public synchronized void onNext(List<ByteBuffer> buffers) {
        buffers.stream().filter(ByteBuffer::hasRemaining).forEach(arrived::add);
        requested = false;
        notifyAll();
    }

    @Override
    public synchronized void onError(Throwable failure) {
        broken = true;
        notifyAll();
    }

    @Override
    public synchronized void onComplete() {
        complete = true;
        notifyAll();
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        long deadline = System.nanoTime() + timeout.toNanos();
        while (true) {
            // The client is called without the lock, since it may hold its own while it delivers.
            Flow.Subscription idle = claimRequest();
            if (idle != null) {
                idle.request(1);
            }
            synchronized (this) {
                ByteBuffer next = await(deadline);
                if (next != null) {
                    int count = Math.min(length, next.remaining());
                    next.get(buffer, offset, count);
                    if (!next.hasRemaining()) {
                        arrived.remove();
                    }
                    return count;
                } else if (complete) {
                    return -1;
                }
            }
        }
    }

    /** The subscription, if it is time to ask it for more. */
    private synchronized Flow.@Nullable Subscription claimRequest() {
        boolean claims = !requested && arrived.size() <= 1;
        requested |= claims;
        return claims ? subscription : null;
    }

    /** The next bytes; null at the end, or if more must be requested. */
    private @Nullable ByteBuffer await(long deadline) throws IOException {
        while (arrived.isEmpty() && requested && !complete) {
            long left = deadline - System.nanoTime();
            if (broken || left <= 0) {
                throw new TransientException(
                        broken ? "the connection broke" : "the server was silent for " + timeout.toMillis() + " ms");
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted");
            }
        }
        return arrived.peek();
    }

    /** Gives up the rest, and with it the connection. That of a body which was read to its end is used again. */
    @Override
    public void close() {
        Flow.Subscription unfinished;
        synchronized (this) {
            closed = true;
            unfinished = complete ? null : subscription;
        }
        if (unfinished != null) {
            unfinished.cancel();
        }
    }
}
