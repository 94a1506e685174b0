package dev.inlay.s3;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;

/**
 * A copy of an upload's parts in a temporary file, for the rare case that all must be sent again. It is given up as soon
 * as it would crowd the disk, since the upload most likely succeeds without it.
 */
final class SentParts implements Closeable {
    private static final long MAX_BYTES_OF_ALL_UPLOADS = 2L << 30;
    private static final AtomicLong BYTES_OF_ALL_UPLOADS = new AtomicLong();

    private final List<RequestBody> parts = new ArrayList<>();
    private @Nullable FileChannel file;
    private long size;
    private boolean whole = true;

    void add(RequestBody part, int length) throws IOException {
        if (!whole) {
            return;
        }
        size += length;
        long all = BYTES_OF_ALL_UPLOADS.addAndGet(length);
        if (all
                > Math.min(
                        MAX_BYTES_OF_ALL_UPLOADS,
                        new File(System.getProperty("java.io.tmpdir")).getUsableSpace() / 4)) {
            close();
            return;
        }
        try (InputStream bytes = part.contentStreamProvider().newStream()) {
            file = file != null ? file : PartBuffer.temporaryFile();
            byte[] slice = new byte[FileRange.SLICE];
            for (int count = bytes.read(slice); count >= 0; count = bytes.read(slice)) {
                Channels.newOutputStream(file).write(slice, 0, count);
            }
            parts.add(FileRange.body(file, size - length, size));
        } catch (IOException noRoom) {
            close();
        }
    }

    /** Empty if the copy was given up. */
    List<RequestBody> all() {
        return parts;
    }

    @Override
    public void close() throws IOException {
        whole = false;
        parts.clear();
        BYTES_OF_ALL_UPLOADS.addAndGet(-size);
        size = 0;
        if (file != null) {
            file.close();
        }
    }
}
