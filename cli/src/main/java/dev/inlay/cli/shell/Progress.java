package dev.inlay.cli.shell;

import java.io.PrintStream;
import java.time.Duration;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Counts work done, and draws a bar once it has taken a while. Closing it erases the bar. Thread-safe. */
public final class Progress implements AutoCloseable {
    /** The total of work whose size is not known. */
    public static final long UNKNOWN = -1;

    private static final long NANOS_BEFORE_SHOWING = 400_000_000;

    /** What is counted. */
    public enum Unit {
        BYTES(" MiB", 1 << 20),
        ROWS("k rows", 1000),
        FILES(" files", 1);

        private final String label;
        private final int size;

        Unit(String label, int size) {
            this.label = label;
            this.size = size;
        }
    }

    private final String task;
    private final long total;
    private final Unit unit;
    private final Cancellation cancellation;
    private final long start = System.nanoTime();
    private @Nullable PrintStream terminal;
    private @Nullable ProgressBar bar;
    private long done;

    Progress(String task, long total, Unit unit, @Nullable PrintStream terminal, Cancellation cancellation) {
        this.task = task;
        this.total = total;
        this.unit = unit;
        this.terminal = terminal;
        this.cancellation = cancellation;
    }

    /** Adds to the work done, and throws if the user has cancelled. Call it per batch or buffer, not per value. */
    public synchronized void advance(long amount) {
        cancellation.check();
        done += amount;
        if (bar != null) {
            bar.stepTo(done);
        } else if (terminal != null && System.nanoTime() - start > NANOS_BEFORE_SHOWING) {
            bar = ProgressBar.builder()
                    .setTaskName(Text.harmless(task))
                    .setInitialMax(total)
                    .setUnit(unit.label, unit.size)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(200)
                    .startsFrom(done, Duration.ofNanos(System.nanoTime() - start))
                    .setConsumer(new Line(terminal))
                    .build();
        }
    }

    @Override
    public synchronized void close() {
        terminal = null;
        if (bar != null) {
            bar.close();
            bar = null;
        }
    }

    /** The terminal's current line. The library draws from a thread of its own, possibly once more after closing. */
    private static final class Line implements ProgressBarConsumer {
        private static final String ERASE = "\r\033[K";

        private final PrintStream terminal;
        private boolean closed;

        Line(PrintStream terminal) {
            this.terminal = terminal;
        }

        @Override
        public int getMaxRenderedLength() {
            return 76;
        }

        @Override
        public synchronized void accept(String text) {
            if (!closed) {
                terminal.print(ERASE + text);
            }
        }

        @Override
        public synchronized void close() {
            closed = true;
            terminal.print(ERASE);
        }
    }
}
