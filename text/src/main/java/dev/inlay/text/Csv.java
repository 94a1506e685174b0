package dev.inlay.text;

import dev.inlay.dataset.input.Input;
import dev.inlay.io.OutputFile;
import dev.inlay.text.print.LinePrinter;
import dev.inlay.text.print.Syntax;
import dev.inlay.vector.BatchSource;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** Reads and writes CSV and TSV. */
public final class Csv {
    private Csv() {}

    /** The kinds of CSV that are written. Both are UTF-8 with a header, and hold nested values as JSON. */
    public enum Dialect {
        /** RFC 4180 with line feeds. Values are exact: null is an empty field, and empty text a pair of quotes. */
        EXACT,
        /** For spreadsheets: with a byte order mark and CRLF, and an apostrophe before text that would be a formula. */
        EXCEL
    }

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
        return new TextSource(input, false, options.settings);
    }

    /**
     * Writes all rows to a new file as {@link Dialect#EXACT} CSV, or on any failure nothing. Returns their number.
     *
     * @throws java.nio.file.FileAlreadyExistsException if the file exists
     */
    public static long write(BatchSource source, Path file) throws IOException {
        return write(source, OutputFile.create(file, false), Dialect.EXACT);
    }

    /** Writes all rows as {@link Dialect#EXACT} CSV and returns their number. The stream is flushed and stays open. */
    public static long write(BatchSource source, OutputStream out) throws IOException {
        return write(source, OutputFile.of(out), Dialect.EXACT);
    }

    /** Writes all rows and commits the file, or on any failure aborts it. Returns their number. */
    public static long write(BatchSource source, OutputFile file, Dialect dialect) throws IOException {
        return LinePrinter.print(source, dialect == Dialect.EXCEL ? Syntax.EXCEL : Syntax.CSV, file);
    }
}
