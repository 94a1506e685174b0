package dev.inlay.cli.format;

import dev.inlay.vector.Batch;
import dev.inlay.vector.StructVector;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Prints a line for each row, on several threads and in order. Each thread takes a batch with a ticket, renders it, and
 * writes when the ticket's turn has come. A failure waits for its turn too, so all rows before it are printed.
 */
final class LinePrinter {
    /** A thread holds back at most about this much text. */
    private static final int MAX_PENDING_BYTES = 4 << 20;

    private final Batches batches;
    private final Supplier<StructCells> newLines;
    private final OutputStream out;
    private final int threads;

    // Guarded by reading.
    private final Object reading = new Object();
    private final Detacher detacher = new Detacher();
    private final List<Thread> helpers = new ArrayList<>();
    private long tickets;
    private boolean exhausted;

    // Guarded by this.
    private long turn;
    private @Nullable Throwable failure;

    LinePrinter(Batches batches, Supplier<StructCells> newLines, OutputStream out, int threads) {
        this.batches = batches;
        this.newLines = newLines;
        this.out = out;
        this.threads = threads;
    }

    void print() throws IOException {
        new Worker().run();
        List<Thread> started;
        synchronized (reading) {
            exhausted = true;
            started = List.copyOf(helpers);
        }
        try {
            for (Thread helper : started) {
                helper.join();
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
        rethrowFailure();
    }

    private synchronized void rethrowFailure() throws IOException {
        if (failure instanceof IOException e) {
            throw e;
        } else if (failure instanceof RuntimeException e) {
            throw e;
        } else if (failure instanceof Error e) {
            throw e;
        }
    }

    /** False if an earlier batch has failed. */
    private synchronized boolean awaitTurn(long ticket) {
        while (turn < ticket && failure == null) {
            try {
                wait();
            } catch (InterruptedException e) {
                fail(new InterruptedIOException());
            }
        }
        return failure == null;
    }

    private synchronized void passTurn() {
        turn++;
        notifyAll();
    }

    private synchronized void fail(Throwable cause) {
        failure = failure == null ? cause : failure;
        notifyAll();
    }

    private final class Worker implements Runnable {
        private final Bytes pending = new Bytes();
        private long ticket;

        @Override
        public void run() {
            try {
                StructCells lines = newLines.get();
                for (StructVector rows = take(); rows != null && print(rows, lines); rows = take()) {
                    passTurn();
                }
            } catch (IOException | RuntimeException | Error e) {
                awaitTurn(ticket);
                fail(e);
            }
        }

        private @Nullable StructVector take() throws IOException {
            synchronized (reading) {
                if (exhausted) {
                    return null;
                }
                ticket = tickets++;
                // If reading throws, nobody reads again.
                exhausted = true;
                Batch batch = batches.next();
                if (batch == null) {
                    return null;
                }
                StructVector rows = detacher.detach(batch);
                exhausted = false;
                if (ticket > 0 && helpers.size() < threads - 1) {
                    Thread helper = new Thread(new Worker(), "inlay-print");
                    helper.setDaemon(true);
                    helper.start();
                    helpers.add(helper);
                }
                return rows;
            }
        }

        private boolean print(StructVector rows, StructCells lines) throws IOException {
            for (int from = 0, to; from < rows.size(); from = to) {
                to = Slices.end(rows, from);
                lines.render(rows, from, to);
                if (to < rows.size() && lines.text.size < MAX_PENDING_BYTES - pending.size && !isMyTurn()) {
                    pending.add(lines.text.array, 0, lines.text.size);
                } else if (awaitTurn(ticket)) {
                    drain(pending);
                    drain(lines.text);
                } else {
                    return false;
                }
            }
            return awaitTurn(ticket);
        }

        private boolean isMyTurn() {
            synchronized (LinePrinter.this) {
                return turn == ticket;
            }
        }

        private void drain(Bytes text) throws IOException {
            out.write(text.array, 0, text.size);
            text.size = 0;
        }
    }
}
