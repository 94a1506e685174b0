package dev.inlay.reader;

import dev.inlay.io.InputFile;
import dev.inlay.reader.engine.Query;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/**
 * A piece of a {@link Scan}: some row groups of one file, with the scan's columns and filter and the file's partition
 * values and rows to skip. It is immutable, holds nothing open, and can be serialized to any process with the same version of Inlay.
 *
 * @serial exclude
 */
@SuppressWarnings("InvalidBlockTag") // Javadoc does take this tag on a class.
public final class ScanSplit implements Serializable {
    private static final long serialVersionUID = 1;

    /** Opens a file by its {@link ScanSplit#fileName()}. */
    @FunctionalInterface
    public interface Opener {
        InputFile open(String fileName) throws IOException;
    }

    private final SplitFile file;
    private final SplitFile.Rows rows;

    private final Query.Terms terms;

    /** A relative file name means what it meant where the split was made. */
    private final String workingFolder = Path.of("").toAbsolutePath().toString();

    ScanSplit(SplitFile file, SplitFile.Rows rows, Query.Terms terms) {
        this.file = file;
        this.rows = rows;
        this.terms = terms;
    }

    /** The file's {@link InputFile#name()}: a path or a URI. */
    public String fileName() {
        return file.name();
    }

    /** The positions of the row groups in the file, ascending. */
    public List<Integer> rowGroups() {
        return rows.rowGroups();
    }

    /** The rows that the row groups hold, before any filter and with those that the source skips. */
    public long storedRows() {
        return rows.count();
    }

    /** The bytes that the row groups take in the file, all columns counted. */
    public long storedBytes() {
        return rows.bytes();
    }

    /** As {@link #scan(ReadOptions)}, with the default options. */
    public Scan scan() {
        return scan(ReadOptions.defaults());
    }

    /** As {@link #scan(Opener, ReadOptions)}, for a file of the default file system. */
    public Scan scan(ReadOptions options) {
        return scan(name -> InputFile.open(Path.of(workingFolder).resolve(name)), options);
    }

    /**
     * The split's rows. Each run of the scan opens the file and closes it again, and fails with a
     * {@link dev.inlay.io.FileChangedException} if its footer is not the one that was split. Of a large footer
     * it reads and compares all but the entries of other row groups.
     */
    public Scan scan(Opener opener, ReadOptions options) {
        Query query = Query.of(file.source(rows, opener), options.settings(), terms);
        return new Scan(query.rows(rows.offset(), rows.limit()), null);
    }

    @Override
    public String toString() {
        return fileName() + ", row groups " + rowGroups();
    }
}
