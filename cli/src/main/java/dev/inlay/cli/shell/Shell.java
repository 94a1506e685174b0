package dev.inlay.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.HashSet;
import java.util.Set;

/** The surroundings of one run of the command. All text is UTF-8. */
public final class Shell implements AutoCloseable {
    /** Which of the output streams a person is watching. */
    public enum Screen {
        NONE,
        ERRORS,
        BOTH
    }

    private final Set<String> noted = new HashSet<>();
    private final InputStream in;
    private final StandardOutput sink;
    private final OutputStream out;
    private final PrintStream err;
    private final Screen screen;
    private final Cancellation cancellation;

    Shell(InputStream in, OutputStream out, OutputStream err, Screen screen, Cancellation cancellation) {
        this.in = in;
        this.sink = new StandardOutput(out);
        this.out = new BufferedOutputStream(sink);
        this.err = new PrintStream(err, true, UTF_8);
        this.screen = screen;
        this.cancellation = cancellation;
    }

    /** Streams that nobody watches. */
    public static Shell of(InputStream in, OutputStream out, OutputStream err) {
        return new Shell(in, out, err, Screen.NONE, new Cancellation());
    }

    /** The standard streams and signals of this process, for a command that runs on the calling thread. */
    public static Shell ofProcess() {
        Cancellation cancellation = new Cancellation();
        cancellation.cancelAtShutdown();
        return new Shell(
                new StandardInput(cancellation),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                screenOfProcess(),
                cancellation);
    }

    /** Java cannot tell whether standard error alone is a terminal, so bin/inlay says. */
    @SuppressWarnings("SystemConsoleNull") // The console of java.base is null without a terminal, on every JDK.
    private static Screen screenOfProcess() {
        String screen = System.getProperty("inlay.screen");
        if (screen != null) {
            return Screen.valueOf(screen);
        }
        System.setProperty("jdk.console", "java.base");
        return System.console() != null ? Screen.BOTH : Screen.NONE;
    }

    /** Standard input, unbuffered. */
    public InputStream in() {
        return in;
    }

    /** Standard output, buffered, and flushed when the command ends. */
    public OutputStream out() {
        return out;
    }

    public Screen screen() {
        return screen;
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    /** Writes text as it is: what came from a file goes through {@link Text#harmless} first. */
    public void print(String text) throws IOException {
        out.write(text.getBytes(UTF_8));
    }

    public void println(String line) throws IOException {
        print(line);
        out.write('\n');
    }

    /** Writes lines that may hold text from a file, each made harmless. */
    public void printHarmless(String lines) throws IOException {
        for (String line : lines.stripTrailing().split("\n", -1)) {
            println(Text.harmless(line));
        }
    }

    /** Writes one line to standard error, made harmless. */
    public void note(String line) {
        err.println(Text.harmless(line));
    }

    /** As {@link #note}, for what a command may come across several times. */
    public void noteOnce(String line) {
        if (noted.add(line)) {
            note(line);
        }
    }

    /** A bar on standard error that appears if that is a terminal and the work takes long. */
    public Progress progress(String task, long total, Progress.Unit unit) {
        return new Progress(task, total, unit, screen == Screen.NONE ? null : err, cancellation);
    }

    /** As {@link #progress}, for work that prints as it goes: no bar appears among the output. */
    public Progress progressOfOutput(String task, long total, Progress.Unit unit) {
        return new Progress(task, total, unit, screen == Screen.ERRORS ? err : null, cancellation);
    }

    /**
     * Tells the user why the command ended early, after what it printed so far.
     *
     * @return false if nothing is wrong: the reader of the output has merely had enough
     */
    public boolean report(Throwable failure) {
        if (sink.isClosedPipe()) {
            return false;
        }
        try {
            out.flush();
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
        if (!cancellation.isCancelled()) {
            note("inlay: " + Failures.describe(failure));
            if (Boolean.getBoolean("inlay.trace")) {
                failure.printStackTrace(err);
            }
        }
        return true;
    }

    /** Runs the cleanups that are still registered. */
    @Override
    public void close() {
        cancellation.finish();
    }
}
