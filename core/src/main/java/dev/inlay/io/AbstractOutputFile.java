package dev.inlay.io;

import java.io.IOException;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The life cycle of an output file, for storages to extend: a file that failed once is never published. */
public abstract class AbstractOutputFile implements OutputFile {
    private final String name;
    private volatile @Nullable Throwable failure;
    private @Nullable Cleanup cleanup;
    private boolean finished;

    protected AbstractOutputFile(String name) {
        this.name = name;
    }

    /** Takes the next bytes. The caller may reuse the array afterwards. */
    protected abstract void append(byte[] bytes, int offset, int length) throws IOException;

    /** Called at most once, and only if nothing has failed. */
    protected abstract void publish() throws IOException;

    /** Called at most once: on abort, or when a commit fails. */
    protected abstract void discard() throws IOException;

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final void write(byte[] bytes, int offset, int length) throws IOException {
        checkOpen();
        Objects.checkFromIndexSize(offset, length, bytes.length);
        checkNotFailed();
        try {
            append(bytes, offset, length);
        } catch (Throwable e) {
            fail(e);
            throw e;
        }
    }

    @Override
    public final void commit() throws IOException {
        checkOpen();
        finished = true;
        try {
            checkNotFailed();
            publish();
        } catch (Throwable e) {
            try {
                discard();
            } catch (IOException | RuntimeException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            throw e;
        } finally {
            cancelCleanup();
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public final void abort() throws IOException {
        if (!finished) {
            finished = true;
            try {
                discard();
            } finally {
                cancelCleanup();
                Reference.reachabilityFence(this);
            }
        }
    }

    /**
     * Has {@code stored} discarded if this file is garbage collected, or the JVM exits, before its commit or abort. It must
     * not refer to this file. Call this at most once.
     */
    protected final void discardIfAbandoned(Cleanup.Leftovers stored) {
        cleanup = new Cleanup(this, stored);
    }

    private void cancelCleanup() {
        if (cleanup != null) {
            cleanup.cancel();
        }
    }

    /** Records a failure from any thread, so that later writes and the commit fail. */
    protected final void fail(Throwable cause) {
        failure = cause;
    }

    /** Throws if an earlier call has failed. */
    protected final void checkNotFailed() throws IOException {
        Throwable cause = failure;
        if (cause != null) {
            throw new IOException(name + ": an earlier write failed: " + cause.getMessage(), cause);
        }
    }

    private void checkOpen() {
        if (finished) {
            throw new IllegalStateException(name + " is already committed or aborted");
        }
    }
}
