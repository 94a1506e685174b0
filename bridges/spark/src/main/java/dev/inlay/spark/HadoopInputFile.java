package dev.inlay.spark;

import dev.inlay.io.InputFile;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;

/** A file of any Hadoop file system. */
final class HadoopInputFile implements InputFile {
    /** What an object store, or a data node across the network, delivers while one more request would wait. */
    private static final int REMOTE_REQUEST_COST = 1 << 20;

    private final String name;
    private final long length;
    private final boolean local;
    private final FSDataInputStream stream;

    HadoopInputFile(Path path, long length, Configuration conf) throws IOException {
        org.apache.hadoop.fs.FileSystem system = path.getFileSystem(conf);
        this.name = path.toString();
        this.length = length;
        this.local = "file".equals(system.getUri().getScheme());
        this.stream = system.open(path);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int count) throws IOException {
        if (!local) {
            stream.readFully(position, buffer, offset, count);
            return;
        }
        // The local file system opens the file and its checksums anew for each positional read.
        synchronized (stream) {
            stream.seek(position);
            stream.readFully(buffer, offset, count);
        }
    }

    @Override
    public int requestCostInBytes() {
        return local ? 0 : REMOTE_REQUEST_COST;
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
