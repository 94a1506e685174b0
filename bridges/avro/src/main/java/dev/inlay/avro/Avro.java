package dev.inlay.avro;

import dev.inlay.dataset.input.ImportOptions;
import dev.inlay.dataset.input.Input;
import dev.inlay.io.OutputFile;
import dev.inlay.vector.BatchSource;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.avro.file.CodecFactory;

/** Reads and writes Avro's container files. {@link AvroModel} reads and writes Avro's objects. */
public final class Avro {
    private Avro() {}

    /**
     * The rows of a file, or of all files below a folder. All must have the same schema. The source
     * belongs to one thread.
     */
    public static BatchSource source(Path path) throws IOException {
        return source(Input.of(path));
    }

    /** As {@link #source(Path)}, with these options. */
    public static BatchSource source(Path path, ImportOptions options) throws IOException {
        return source(Input.of(path), options);
    }

    /** The rows of several files, a glob, a storage or a stream. */
    public static BatchSource source(Input input) {
        return source(input, ImportOptions.defaults());
    }

    /** As {@link #source(Input)}, with these options. */
    public static BatchSource source(Input input, ImportOptions options) {
        return options.cast(new AvroSource(input, options));
    }

    /**
     * Writes all rows to a new container file with the deflate codec, or on any failure nothing. Returns their number.
     *
     * @throws java.nio.file.FileAlreadyExistsException if the file exists
     */
    public static long write(BatchSource source, Path file) throws IOException {
        return write(source, OutputFile.create(file, false), deflate());
    }

    /** Writes all rows with the deflate codec, and returns their number. The stream is flushed and stays open. */
    public static long write(BatchSource source, OutputStream out) throws IOException {
        return write(source, OutputFile.of(out), deflate());
    }

    /**
     * Writes all rows and commits the file, or on any failure aborts it. Returns their number. Rows that came from Avro
     * keep the schema that they had.
     *
     * @throws dev.inlay.SchemaException if a field has a name that Avro does not allow
     * @throws dev.inlay.InvalidValueException if Avro cannot hold a value exactly
     */
    public static long write(BatchSource source, OutputFile file, CodecFactory codec) throws IOException {
        return AvroSink.write(source, file, codec);
    }

    /** The one codec that every reader of Avro must have. */
    private static CodecFactory deflate() {
        return CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL);
    }
}
