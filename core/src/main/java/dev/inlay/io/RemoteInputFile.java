package dev.inlay.io;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One version of a file on a server, of which each read is a request. Its last bytes, where the footer and the page indexes
 * are, are kept once they have been read. A file no longer than {@link #TAIL} is fetched whole, once.
 */
public abstract class RemoteInputFile implements InputFile {
    /** One connection delivers about this much in the time that an object store takes to start answering. */
    public static final int REQUEST_COST = 1 << 20;

    /** The most bytes that are kept, and as many as the footer's reader asks for at first. */
    public static final int TAIL = REQUEST_COST;

    private final String name;
    private final long size;
    private volatile byte[] tail;

    /** @param tail the file's last bytes, if they came with its length */
    protected RemoteInputFile(String name, long size, byte @Nullable [] tail) {
        this.name = name;
        this.size = size;
        this.tail = tail == null ? new byte[0] : tail;
    }

    /**
     * How many remote files of this size a job may open at once. Each holds its tail twice while its footer is read, and
     * neither copy is booked.
     */
    public static int openAtOnce(MemoryBudget budget, long size) {
        return (int) Math.max(1, MemoryPolicy.FETCHED.bytes(budget) / (2 * Math.max(1, Math.min(size, TAIL))));
    }

    /**
     * Requests bytes that lie within the file, at least one. Any number of threads may call it at once.
     *
     * @throws FileChangedException if the server no longer has this version
     */
    protected abstract void fetch(long position, byte[] buffer, int offset, int length) throws IOException;

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final long length() {
        return size;
    }

    @Override
    public final int requestCostInBytes() {
        return REQUEST_COST;
    }

    @Override
    public final void read(long position, byte[] buffer, int offset, int length) throws IOException {
        Ranges.checkRead(name, size, position, buffer, offset, length);
        if (length == 0) {
            return;
        }
        byte[] kept = size <= TAIL
                ? loadTail((int) size)
                : position + length == size && length <= TAIL ? loadTail(length) : tail;
        long keptStart = size - kept.length;
        int remote = (int) Math.max(0, Math.min(length, keptStart - position));
        if (remote > 0) {
            fetch(position, buffer, offset, remote);
        }
        if (remote < length) {
            System.arraycopy(kept, (int) (position + remote - keptStart), buffer, offset + remote, length - remote);
        }
    }

    private synchronized byte[] loadTail(int length) throws IOException {
        byte[] kept = tail;
        if (kept.length < length) {
            kept = new byte[length];
            fetch(size - length, kept, 0, length);
            tail = kept;
        }
        return kept;
    }
}
