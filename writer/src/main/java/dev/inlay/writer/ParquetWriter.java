package dev.inlay.writer;

import static java.util.Objects.requireNonNull;

import dev.inlay.io.OutputFile;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where and how one Parquet file will be written. Immutable; nothing is touched until a writer is asked for.
 *
 * <pre>{@code
 * try (BatchWriter out = ParquetWriter.to(path).batches(schema)) {
 *     out.write(batch);
 *     out.commit();
 * }
 * }</pre>
 */
public final class ParquetWriter extends WriteTarget {
    private final @Nullable Path path;
    private final @Nullable OutputFile file;
    private final WriteOptions options;
    private final boolean overwrite;

    private ParquetWriter(@Nullable Path path, @Nullable OutputFile file, WriteOptions options, boolean overwrite) {
        this.path = path;
        this.file = file;
        this.options = requireNonNull(options, "options");
        this.overwrite = overwrite;
    }

    /** A file that appears whole on commit, or not at all. It must not exist, unless {@link #overwrite()} is asked. */
    public static ParquetWriter to(Path path) {
        return to(path, WriteOptions.defaults());
    }

    /** As {@link #to(Path)}, with these options. */
    public static ParquetWriter to(Path path, WriteOptions options) {
        return new ParquetWriter(requireNonNull(path, "path"), null, options, false);
    }

    /** A stream, which is flushed on commit and never closed. Only the thread that calls the writer touches it. */
    public static ParquetWriter to(OutputStream stream) {
        return to(stream, WriteOptions.defaults());
    }

    /** As {@link #to(OutputStream)}, with these options. */
    public static ParquetWriter to(OutputStream stream, WriteOptions options) {
        return to(OutputFile.of(requireNonNull(stream, "stream")), options);
    }

    /** An output that the writer then commits or aborts; it is aborted also if the schema or options are refused. */
    public static ParquetWriter to(OutputFile file) {
        return to(file, WriteOptions.defaults());
    }

    /** As {@link #to(OutputFile)}, with these options. */
    public static ParquetWriter to(OutputFile file, WriteOptions options) {
        return new ParquetWriter(null, requireNonNull(file, "file"), options, false);
    }

    /** Lets the commit replace a file at the path. Streams and {@link OutputFile}s decide that for themselves. */
    public ParquetWriter overwrite() {
        return new ParquetWriter(path, file, options, true);
    }

    /**
     * Starts the file.
     *
     * @throws dev.inlay.SchemaException if Parquet cannot hold the schema, or the options do not fit it
     * @throws java.nio.file.FileAlreadyExistsException if the path exists and {@link #overwrite()} was not asked
     */
    @Override
    public BatchWriter batches(Schema schema) throws IOException {
        OutputFile target = file;
        try {
            FilePlan plan = new FilePlan(schema, options);
            if (target == null) {
                target = OutputFile.create(requireNonNull(path), overwrite);
            }
            return new RowGroupWriter(plan, target);
        } catch (Throwable e) {
            // Closing aborts, and a failure of that is added to this one.
            try (OutputFile unused = target) {
                throw e;
            }
        }
    }

    @Override
    public BatchWriter batches(Schema schema, Map<String, @Nullable String> metadata) throws IOException {
        WriteOptions described = options.withMetadata(metadata).withMetadata(options.metadata());
        return new ParquetWriter(path, file, described, overwrite).batches(schema);
    }

    @Override
    protected WriteOptions options() {
        return options;
    }

    @Override
    @Nullable
    OutputFile openOutput() {
        return file;
    }
}
