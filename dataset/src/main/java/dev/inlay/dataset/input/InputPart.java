package dev.inlay.dataset.input;

import dev.inlay.dataset.DataFile;
import dev.inlay.io.InputFile;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One file of an {@link Input}, or its stream. */
public final class InputPart {
    /** One request to an object store fetches this much. */
    private static final int REMOTE_BUFFER_BYTES = 8 << 20;

    /** Opens a file each time that it is read. */
    public interface Opener {
        InputFile open() throws IOException;
    }

    private final String name;
    private final long size;
    private final @Nullable Opener file;
    private final Map<String, @Nullable Object> partition;

    /** Its mark stays at its start until the last read begins. Null from then on, and for a file. */
    private @Nullable InputStream stream;

    /** A file that is anywhere, with the name that messages call it by and its length in bytes. */
    public InputPart(String name, long size, Opener file) {
        this(name, size, file, Map.of());
    }

    /** A file that a dataset has listed, with the values of its folders. */
    public InputPart(DataFile file) {
        this(file.name(), file.size(), file::open, file.partition());
    }

    InputPart(String name, InputStream once) {
        this(name, -1, null, Map.of());
        stream = new BufferedInputStream(new FilterInputStream(once) {
            // The buffer asks for this, and asking a pipe can fail.
            @Override
            public int available() {
                return 0;
            }
        });
        stream.mark(Integer.MAX_VALUE);
    }

    private InputPart(String name, long size, @Nullable Opener file, Map<String, @Nullable Object> partition) {
        this.name = name;
        this.size = size;
        this.file = file;
        this.partition = partition;
    }

    /** How messages refer to it. */
    public String name() {
        return name;
    }

    /** Its length in bytes, known without opening it; -1 for a stream. */
    public long size() {
        return size;
    }

    boolean isStream() {
        return file == null;
    }

    /** The values that the {@code column=value} folders above the file give. */
    Map<String, @Nullable Object> partition() {
        return partition;
    }

    /** Opens the file, for the caller to close. A stream has none. */
    public InputFile open() throws IOException {
        if (file == null) {
            throw new IllegalStateException(name + " is a stream, which can be read only in order");
        }
        return file.open();
    }

    /** Opens it to look at its first bytes. What is read of a stream stays in memory, for the next reader. */
    public InputStream peek() throws IOException {
        return file != null ? new FileBytes(file.open(), count -> {}) : replay(false, count -> {});
    }

    /** @param isLast whether nobody will read it after this, so that a stream need not keep its bytes */
    InputStream read(boolean isLast, LongConsumer onRead) throws IOException {
        if (file == null) {
            return replay(isLast, onRead);
        }
        InputFile opened = file.open();
        InputStream in = new FileBytes(opened, onRead);
        return opened.requestCostInBytes() > 0 ? new BufferedInputStream(in, REMOTE_BUFFER_BYTES) : in;
    }

    private InputStream replay(boolean isLast, LongConsumer onRead) throws IOException {
        InputStream bytes = stream;
        if (bytes == null) {
            throw new IllegalStateException(name + " is a stream, whose rows can be read only once");
        }
        bytes.reset();
        if (isLast) {
            bytes.mark(0);
            stream = null;
        }
        return new CountedBytes(onRead) {
            @Override
            int fill(byte[] into, int offset, int length) throws IOException {
                return bytes.read(into, offset, length);
            }
        };
    }

    /** Reports each read. Closing it closes nothing. */
    private abstract static class CountedBytes extends InputStream {
        private final LongConsumer onRead;

        CountedBytes(LongConsumer onRead) {
            this.onRead = onRead;
        }

        abstract int fill(byte[] into, int offset, int length) throws IOException;

        @Override
        public final int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public final int read(byte[] into, int offset, int length) throws IOException {
            int count = length == 0 ? 0 : fill(into, offset, length);
            if (count > 0) {
                onRead.accept(count);
            }
            return count;
        }
    }

    private static final class FileBytes extends CountedBytes {
        private final InputFile file;
        private long position;

        FileBytes(InputFile file, LongConsumer onRead) {
            super(onRead);
            this.file = file;
        }

        @Override
        int fill(byte[] into, int offset, int length) throws IOException {
            int count = (int) Math.min(length, file.length() - position);
            if (count <= 0) {
                return -1;
            }
            file.read(position, into, offset, count);
            position += count;
            return count;
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
