package dev.inlay.avro;

import dev.inlay.dataset.input.ImportOptions;
import dev.inlay.dataset.input.Input;
import dev.inlay.vector.BatchSource;
import java.io.IOException;
import java.nio.file.Path;

/** Reads and writes Avro's container files. */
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
}
