package dev.inlay.text;

import dev.inlay.dataset.input.Input;
import dev.inlay.io.OutputFile;
import dev.inlay.text.print.LinePrinter;
import dev.inlay.text.print.Syntax;
import dev.inlay.vector.BatchSource;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** Reads and writes JSON: a line for each row, or one array of them. */
public final class Json {
    private Json() {}

    /**
     * The rows of a file, or of all files below a folder. Gzip is undone. A column gets a type only if that gives every one
     * of its values back; {@link BatchSource#notes} tells what was decided. The source belongs to one thread.
     */
    public static BatchSource source(Path path) throws IOException {
        return source(Input.of(path));
    }

    /** As {@link #source(Path)}, with these options. */
    public static BatchSource source(Path path, TextOptions options) throws IOException {
        return source(Input.of(path), options);
    }

    /** The rows of several files, a glob, a storage or a stream. */
    public static BatchSource source(Input input) {
        return source(input, TextOptions.defaults());
    }

    /** As {@link #source(Input)}, with these options. */
    public static BatchSource source(Input input, TextOptions options) {
        return new TextSource(input, true, options.settings);
    }

    /**
     * Writes an object on a line for each row to a new file, or on any failure nothing. Returns the number of rows.
     *
     * @throws java.nio.file.FileAlreadyExistsException if the file exists
     */
    public static long write(BatchSource source, Path file) throws IOException {
        return write(source, OutputFile.create(file, false));
    }

    /** Writes an object on a line for each row, and returns their number. The stream is flushed and stays open. */
    public static long write(BatchSource source, OutputStream out) throws IOException {
        return write(source, OutputFile.of(out));
    }

    /** Writes an object on a line for each row and commits the file, or on any failure aborts it. */
    public static long write(BatchSource source, OutputFile file) throws IOException {
        return LinePrinter.print(source, Syntax.JSON, file);
    }
}
