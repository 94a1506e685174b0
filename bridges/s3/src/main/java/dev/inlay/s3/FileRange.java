package dev.inlay.s3;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import software.amazon.awssdk.core.sync.RequestBody;

/** A stretch of a temporary file as a request's body. The client opens and closes one of these for each attempt. */
final class FileRange extends InputStream {
    /** The JDK copies through a direct buffer as large as the transfer. */
    static final int SLICE = 256 << 10;

    private final FileChannel file;
    private final long end;
    private long position;

    private FileRange(FileChannel file, long start, long end) {
        this.file = file;
        this.position = start;
        this.end = end;
    }

    static RequestBody body(FileChannel file, long start, long end) {
        return RequestBody.fromContentProvider(
                () -> new FileRange(file, start, end), end - start, "application/octet-stream");
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (position == end) {
            return -1;
        }
        int wanted = (int) Math.min(Math.min(SLICE, length), end - position);
        int count = file.read(ByteBuffer.wrap(buffer, offset, wanted), position);
        position += Math.max(0, count);
        return count;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }
}
