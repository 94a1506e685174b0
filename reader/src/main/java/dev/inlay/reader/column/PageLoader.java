package dev.inlay.reader.column;

import dev.inlay.format.page.PageReader;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Loads the pages of one file for a scan, into its pool of arrays. Thread-safe.
 *
 * @param limit where the footer begins, and so where any page must have ended
 * @param loaded counts the pages
 */
public record PageLoader(InputFile input, long limit, PagePool pool, boolean checksums, AtomicLong loaded, Stop stop) {
    /** Asked before each page, since one batch can pass over any number of them, each with billions of values. */
    public interface Stop {
        /** Throws if the scan should not go on. */
        void check() throws IOException;
    }

    public PageLoader withInput(InputFile other) {
        return new PageLoader(other, limit, pool, checksums, loaded, stop);
    }

    PageReader reader(ColumnChunk chunk) {
        return new PageReader(chunk, input, limit, pool);
    }

    Page load(ColumnChunk chunk, int ordinal, long offset, int size) throws IOException {
        stop.check();
        PageReader.Body body = reader(chunk).read(ordinal, offset, size, checksums);
        loaded.incrementAndGet();
        return new Page(body.header(), body.data(), body.start(), body.end(), pool);
    }
}
