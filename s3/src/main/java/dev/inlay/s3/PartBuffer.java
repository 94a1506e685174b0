package dev.inlay.s3;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.inlay.MemoryBudget;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;

/**
 * The bytes of one part. S3 takes no small parts, so hundreds of uploads would not fit the heap: then the bytes wait in a
 * temporary file, which the operating system removes even if the process is killed.
 */
final class PartBuffer implements Closeable {
    private static final int ALWAYS_ON_HEAP = 64 << 10;
    /** The JDK copies through a direct buffer as large as the transfer. */
    private static final int SLICE = 256 << 10;

    private final MemoryBudget.Account memory;
    private byte[] bytes = new byte[0];
    private @Nullable FileChannel file;
    private int size;

    PartBuffer(MemoryBudget.Account memory) {
        this.memory = memory;
    }

    int size() {
        return size;
    }

    /** Adds bytes. If the array has to grow for them, it grows to {@code capacity}. */
    void append(byte[] source, int offset, int length, int capacity) throws IOException {
        if (file == null && size + length > bytes.length) {
            grow(capacity);
        }
        if (file == null) {
            System.arraycopy(source, offset, bytes, size, length);
        } else {
            write(file, source, offset, length);
        }
        size += length;
    }

    /** Empties the buffer for another part, and keeps its array if there is room for that. */
    void clear() throws IOException {
        size = 0;
        if (file != null || !fitsHeap(bytes.length)) {
            close();
        }
    }

    RequestBody body() {
        FileChannel spilled = file;
        return spilled == null
                ? S3Key.body(bytes, size)
                : RequestBody.fromContentProvider(() -> new Content(spilled), size, "application/octet-stream");
    }

    @Override
    public void close() throws IOException {
        dropArray();
        FileChannel spilled = file;
        file = null;
        if (spilled != null) {
            spilled.close();
        }
    }

    private void grow(int capacity) throws IOException {
        if (fitsHeap(capacity)) {
            memory.reserve(capacity - bytes.length, "An upload");
            bytes = Arrays.copyOf(bytes, capacity);
            return;
        }
        try {
            file = FileChannel.open(Files.createTempFile("inlay-", ".part"), READ, WRITE, DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new IOException(
                    "The heap has no room for this many uploads, and no temporary file can be made (" + e
                            + "); set java.io.tmpdir, or use a larger heap",
                    e);
        }
        write(file, bytes, 0, size);
        dropArray();
    }

    private boolean fitsHeap(int capacity) {
        MemoryBudget budget = memory.budget();
        return capacity <= Math.max(ALWAYS_ON_HEAP, budget.share() / 4)
                || budget.used() + capacity <= budget.limit() / 4;
    }

    private void dropArray() {
        memory.release(bytes.length);
        bytes = new byte[0];
    }

    private static void write(FileChannel file, byte[] source, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            done += file.write(ByteBuffer.wrap(source, offset + done, Math.min(SLICE, length - done)));
        }
    }

    /** The file from its start. The client opens and closes one of these for each attempt. */
    private static final class Content extends InputStream {
        private final FileChannel file;
        private long position;

        Content(FileChannel file) {
            this.file = file;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = file.read(ByteBuffer.wrap(buffer, offset, Math.min(SLICE, length)), position);
            position += Math.max(0, count);
            return count;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }
    }
}
