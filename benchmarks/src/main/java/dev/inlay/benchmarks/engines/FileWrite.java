package dev.inlay.benchmarks.engines;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** An operation that makes a new file, and is judged by what another library, by default DuckDB, reads from it. */
public class FileWrite implements Operation {
    /** The timed part. */
    public interface Action {
        void write() throws Exception;
    }

    private final Path file;
    private final Action action;
    private final Callable<Checksum> readBack;

    public FileWrite(Path file, Schema schema, Action action) {
        this(file, action, () -> DuckDb.checksum(file, Query.all(schema)));
    }

    public FileWrite(Path file, Action action, Callable<Checksum> readBack) {
        this.file = file;
        this.action = action;
        this.readBack = readBack;
    }

    @Override
    public Checksum run() throws Exception {
        action.write();
        return Checksum.NONE;
    }

    @Override
    public void reset() throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public Checksum outcome(Checksum returned) throws Exception {
        return readBack.call();
    }

    @Override
    public long bytesWritten() throws IOException {
        return Files.size(file);
    }

    @Override
    public void close() throws Exception {
        reset();
    }
}
