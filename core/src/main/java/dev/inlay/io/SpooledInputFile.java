package dev.inlay.io;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A copy of all that a stream gave: on the heap while the budget can spare that, and otherwise in a temporary file. The
 * file is not read through a channel, which one thread's interrupt would close for all, with no name left to open again.
 */
final class SpooledInputFile implements InputFile {
    private static final String NAME = "<stream>";
    private static final int CHUNK = 64 << 10;

    private final MemoryBudget.Account memory;
    private final Path folder;
    private final List<byte[]> chunks = new ArrayList<>();
    private @Nullable RandomAccessFile file;

    /** The temporary file, for as long as it has a name. */
    private @Nullable Path path;

    private long length;
    private boolean closed;

    private SpooledInputFile(MemoryBudget budget, Path folder) {
        this.memory = budget.openIdle();
        this.folder = folder;
    }

    static InputFile of(InputStream stream, MemoryBudget budget, Path folder) throws IOException {
        SpooledInputFile copy = new SpooledInputFile(budget, folder);
        try {
            copy.fill(stream);
            return copy;
        } catch (Throwable e) {
            try (copy) {
                throw e;
            }
        }
    }

    private void fill(InputStream stream) throws IOException {
        byte[] chunk = new byte[CHUNK];
        for (int count = CHUNK; count == CHUNK; length += count) {
            checkInterrupt();
            count = stream.readNBytes(chunk, 0, CHUNK);
            if (file == null && fitsHeap(count)) {
                memory.reserve(count, "A copy of a stream");
                chunks.add(Arrays.copyOf(chunk, count));
            } else {
                spill(chunk, count);
            }
        }
    }

    private boolean fitsHeap(int more) {
        MemoryBudget budget = memory.budget();
        return length + more <= MemoryPolicy.SPOOLED_STREAM.bytes(budget)
                && budget.used() + more <= MemoryPolicy.UPLOAD_PARTS.bytes(budget);
    }

    private void spill(byte[] chunk, int count) throws IOException {
        try {
            if (file == null) {
                // Only its owner can read a temporary file.
                path = Files.createTempFile(folder, "inlay-", ".spool");
                file = new RandomAccessFile(path.toFile(), "rw");
                // Without a name it goes even if the process is killed. Windows refuses this while the file is open.
                path = path.toFile().delete() ? null : path;
                for (byte[] kept : chunks) {
                    file.write(kept);
                }
                chunks.clear();
                memory.release(memory.held());
            }
            file.write(chunk, 0, count);
        } catch (IOException e) {
            throw new IOException(
                    NAME + ": what does not fit in memory could not be copied to " + folder + " (" + e
                            + "); set java.io.tmpdir, or name another folder to InputFile.spool",
                    e);
        }
    }

    private static void checkInterrupt() throws InterruptedIOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException(NAME + ": interrupted while reading");
        }
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public synchronized void read(long position, byte[] buffer, int offset, int count) throws IOException {
        Ranges.checkRead(NAME, length, position, buffer, offset, count);
        if (closed) {
            throw new FileSystemException(NAME, null, "is closed");
        }
        for (int done = 0, step; done < count; done += step) {
            int start = (int) ((position + done) % CHUNK);
            step = Math.min(CHUNK - start, count - done);
            if (file == null) {
                System.arraycopy(chunks.get((int) ((position + done) / CHUNK)), start, buffer, offset + done, step);
            } else {
                file.seek(position + done);
                file.readFully(buffer, offset + done, step);
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        chunks.clear();
        memory.close();
        try {
            if (file != null) {
                file.close();
            }
        } finally {
            if (path != null) {
                Files.deleteIfExists(path);
            }
        }
    }
}
