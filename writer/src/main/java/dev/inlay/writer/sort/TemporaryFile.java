package dev.inlay.writer.sort;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that memory has no room for. The file is made on first use, and the operating system removes it even if the
 * process is killed. Thread-safe.
 */
public final class TemporaryFile implements Closeable {
    /** The JDK copies through a direct buffer as large as the transfer. */
    private static final int SLICE = 256 << 10;

    private final Path folder;
    private final AtomicLong end = new AtomicLong();
    private @Nullable FileChannel channel;

    /** A file in this folder. */
    public TemporaryFile(Path folder) {
        this.folder = folder;
    }

    private synchronized FileChannel channel() throws IOException {
        if (channel == null) {
            channel = FileChannel.open(Files.createTempFile(folder, "inlay-", ".spill"), READ, WRITE, DELETE_ON_CLOSE);
        }
        return channel;
    }

    /** Adds the first {@code length} bytes of a buffer, and returns their position in the file. */
    public long append(ByteBuffer bytes, int length) throws IOException {
        long position = end.getAndAdd(length);
        try {
            FileChannel file = channel();
            for (int done = 0; done < length; ) {
                done += file.write(bytes.slice(done, Math.min(SLICE, length - done)), position + done);
            }
        } catch (IOException e) {
            throw new IOException(
                    "Rows beyond the memory budget could not be spilled to " + folder + " (" + e
                            + "); name another folder with spillTo, or raise the budget",
                    e);
        }
        return position;
    }

    /** Returns bytes that were added, in a buffer of their own. */
    public ByteBuffer read(long position, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        FileChannel file = channel();
        for (int done = 0, count; done < length; done += count) {
            count = file.read(bytes.slice(done, Math.min(SLICE, length - done)), position + done);
            if (count < 0) {
                throw new EOFException("A spill file in " + folder + " has been cut short");
            }
        }
        return bytes;
    }

    @Override
    public synchronized void close() throws IOException {
        if (channel != null) {
            channel.close();
        }
    }
}
