package dev.inlay.spark;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The local disk under another scheme, on which one byte of every file cannot be read. */
public final class FailingFileSystem extends RawLocalFileSystem {
    interface Fault {
        void raise() throws IOException;
    }

    static volatile Fault fault = () -> {};

    /** A negative position counts from the end. */
    static volatile long badByte;

    @Override
    public URI getUri() {
        return URI.create("failing:///");
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        FSDataInputStream file = super.open(path, bufferSize);
        long bad = Math.floorMod(badByte, pathToFile(path).length());
        return new FSDataInputStream(new FSInputStream() {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                if (getPos() <= bad && bad < getPos() + length) {
                    fault.raise();
                }
                return file.read(buffer, offset, length);
            }

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public void seek(long position) throws IOException {
                file.seek(position);
            }

            @Override
            public long getPos() throws IOException {
                return file.getPos();
            }

            @Override
            public boolean seekToNewSource(long position) {
                return false;
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        });
    }
}
