package dev.inlay.text;

import dev.inlay.MemoryPolicy;
import dev.inlay.concurrent.OrderedTasks;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Parses the blocks of a file on several threads, and hands the results to the calling thread in order. */
final class ParallelParser {
    private ParallelParser() {}

    interface Work<T> {
        T apply(TextFile.Parser parser, InputBlock block) throws IOException;
    }

    interface Results<T> {
        void accept(T result) throws IOException;
    }

    /** A result may lie in the memory of its parser and its block, so these are reused only once it has been taken. */
    private record Parsed<T>(TextFile.Parser parser, InputBlock block, T result) {}

    /**
     * Returns how many bytes were parsed.
     *
     * @param maxBytes no block is begun after so many
     */
    static <T> long parse(
            TextFile file, TextSettings options, int columns, long maxBytes, Work<T> work, Results<T> results)
            throws IOException {
        long maxAhead =
                Math.min((2L * options.workers.threads() + 2) * BlockReader.BYTES, MemoryPolicy.TEXT_AHEAD.bytes());
        Deque<Parsed<T>> idle = new ArrayDeque<>();
        long bytes = 0;
        boolean more = true;
        try (OrderedTasks<Parsed<T>> tasks = new OrderedTasks<>(options.workers)) {
            while (more || tasks.size() > 0) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new InterruptedIOException(file.name + ": interrupted while parsing");
                } else if (more && tasks.bytes() < maxAhead) {
                    Parsed<T> used = idle.poll();
                    InputBlock block = used == null ? new InputBlock() : used.block;
                    more = bytes < maxBytes && file.next(block, columns);
                    if (more) {
                        TextFile.Parser parser = used == null ? file.newParser() : used.parser;
                        bytes += block.length;
                        // A short block of a wide table takes as much memory as a full one.
                        tasks.submit(Math.max(BlockReader.BYTES, block.length), () -> {
                            block.checkUtf8(options);
                            T result = work.apply(parser, block);
                            block.linesToEnd.countOwn();
                            return new Parsed<>(parser, block, result);
                        });
                    }
                } else {
                    Parsed<T> parsed = tasks.take();
                    // Summing up as the blocks come keeps the chain of counts short.
                    parsed.block.linesToEnd.total();
                    results.accept(parsed.result);
                    if (parsed.block.length <= BlockReader.BYTES) {
                        idle.push(parsed);
                    }
                }
            }
        }
        return bytes;
    }
}
