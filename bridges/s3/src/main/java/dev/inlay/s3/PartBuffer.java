package dev.inlay.s3;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import java.io.Closeable;
import java.io.IOException;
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
        return spilled == null ? S3Key.body(bytes, size) : FileRange.body(spilled, 0, size);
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
            file = temporaryFile();
        } catch (IOException e) {
            throw new IOException(
                    "The heap has no room for this many uploads, and no temporary file can be made (" + e
                            + "); set java.io.tmpdir, or use a larger heap",
                    e);
        }
        write(file, bytes, 0, size);
        dropArray();
    }

    /** Only its owner can read it. */
    static FileChannel temporaryFile() throws IOException {
        return FileChannel.open(Files.createTempFile("inlay-", ".part"), READ, WRITE, DELETE_ON_CLOSE);
    }

    private boolean fitsHeap(int capacity) {
        MemoryBudget budget = memory.budget();
        return capacity <= Math.max(ALWAYS_ON_HEAP, MemoryPolicy.SPILL_FLOOR.bytes(budget))
                || budget.used() + capacity <= MemoryPolicy.UPLOAD_PARTS.bytes(budget);
    }

    private void dropArray() {
        memory.release(bytes.length);
        bytes = new byte[0];
    }

    private static void write(FileChannel file, byte[] source, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            done += file.write(ByteBuffer.wrap(source, offset + done, Math.min(FileRange.SLICE, length - done)));
        }
    }
}
