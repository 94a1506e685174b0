package dev.inlay.reader.column;

import dev.inlay.format.footer.ThriftColumnChunk;
import dev.inlay.format.page.PageReader;
import dev.inlay.io.InputFile;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Loads the pages of one file for a scan, into its pool of arrays. Thread-safe.
 *
 * @param loaded counts the pages
 */
public record PageLoader(InputFile input, PagePool pool, boolean checksums, AtomicLong loaded, Stop stop) {
    /** Asked before each page, since one batch can pass over any number of them, each with billions of values. */
    public interface Stop {
        /** Throws if the scan should not go on. */
        void check() throws IOException;
    }

    public PageLoader withInput(InputFile other) {
        return new PageLoader(other, pool, checksums, loaded, stop);
    }

    PageReader reader(ThriftColumnChunk chunk) {
        return new PageReader(chunk, input, pool);
    }

    Page load(ThriftColumnChunk chunk, int ordinal, long offset, int size) throws IOException {
        return load(chunk, ordinal, offset, size, 1);
    }

    /** The page may not be whole if only the first {@code share} of its values is wanted. */
    Page load(ThriftColumnChunk chunk, int ordinal, long offset, int size, double share) throws IOException {
        stop.check();
        PageReader.Body body = share < 1
                ? reader(chunk).readStart(ordinal, offset, size, checksums, share)
                : reader(chunk).read(ordinal, offset, size, checksums);
        loaded.incrementAndGet();
        return new Page(body, pool);
    }
}
