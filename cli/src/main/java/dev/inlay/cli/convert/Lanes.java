package dev.inlay.cli.convert;

import static java.util.Objects.requireNonNull;

import dev.inlay.MemoryPolicy;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Works on the blocks of a file on several threads, and hands the results to the calling thread in order. */
final class Lanes implements Closeable {
    private static final int THREADS = Runtime.getRuntime().availableProcessors();

    private static final long MAX_BYTES_AHEAD =
            Math.min((2L * THREADS + 2) * Blocks.BYTES, MemoryPolicy.TEXT_AHEAD.bytes());

    interface Work<T> {
        T on(TextFile.Parser parser, Block block);
    }

    interface Results<T> {
        void accept(T result) throws IOException;
    }

    private record Lane(TextFile.Parser parser, Block block) {}

    private record Job<T>(Lane lane, Future<T> result) {}

    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS, task -> {
        Thread thread = new Thread(task, "inlay-convert");
        thread.setDaemon(true);
        return thread;
    });

    /** How many more bytes may be taken. */
    private long allowance;

    /** @param maxBytes after about so many bytes of all files together no more blocks are taken */
    Lanes(long maxBytes) {
        allowance = maxBytes;
    }

    /** Allows so many bytes from now on, whatever is left. */
    void limitTo(long maxBytes) {
        allowance = maxBytes;
    }

    /** Whether the limit was reached, so that some input may be left. */
    boolean isSpent() {
        return allowance <= 0;
    }

    <T> void run(TextFile file, int columns, Work<T> work, Results<T> results) throws IOException {
        Deque<Lane> idle = new ArrayDeque<>();
        Deque<Job<T>> jobs = new ArrayDeque<>();
        long bytesAhead = 0;
        boolean more = true;
        while (more || !jobs.isEmpty()) {
            if (more && bytesAhead < MAX_BYTES_AHEAD) {
                Lane lane = idle.isEmpty() ? new Lane(file.newParser(), new Block()) : idle.pop();
                more = !isSpent() && file.next(lane.block, columns);
                if (more) {
                    allowance -= lane.block.length;
                    bytesAhead += weight(lane.block);
                    jobs.add(new Job<>(lane, threads.submit(() -> {
                        lane.block.checkUtf8();
                        return work.on(lane.parser, lane.block);
                    })));
                }
            } else {
                Job<T> job = jobs.remove();
                results.accept(await(job.result));
                bytesAhead -= weight(job.lane.block);
                if (job.lane.block.length <= Blocks.BYTES) {
                    idle.push(job.lane);
                }
            }
        }
    }

    private static int weight(Block block) {
        return Math.max(Blocks.BYTES, block.length);
    }

    private static <T> T await(Future<T> result) throws IOException {
        try {
            return result.get();
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) requireNonNull(e.getCause());
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
