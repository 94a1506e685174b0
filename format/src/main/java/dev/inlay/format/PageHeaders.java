package dev.inlay.format;

import static dev.inlay.format.thrift.CompactReader.END;
import static dev.inlay.metadata.Statistics.UNKNOWN;

import dev.inlay.CorruptFileException;
import dev.inlay.format.thrift.CompactReader;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.PageType;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the extents and counts of a chunk's pages without their bodies. Where requests are slow, one serves many. */
final class PageHeaders {
    /** Enough for any header without statistics. */
    private static final int FIRST_GUESS = 128;

    private static final int LONGEST_HEADER = 16 << 20;

    private final InputFile file;
    private final long limit;
    private byte[] window = {};
    private long windowStart;

    /** No page reaches past {@code limit}. */
    PageHeaders(InputFile file, long limit) {
        this.file = file;
        this.limit = limit;
    }

    /** @throws CorruptFileException if no header begins there; the caller adds the place */
    StoredPage at(long offset) throws IOException {
        StoredPage header = fromWindow(offset);
        long most = Math.min(limit - offset, LONGEST_HEADER);
        long guess = Math.max(FIRST_GUESS, file.requestCostInBytes());
        for (long tried = 0; header == null && tried < most; guess *= 8) {
            tried = Math.min(guess, most);
            window = new byte[(int) tried];
            windowStart = offset;
            file.read(offset, window, 0, window.length);
            header = fromWindow(offset);
        }
        if (header == null || header.size() > limit - offset) {
            throw new CorruptFileException("The page runs past the end of the file's data");
        }
        return header;
    }

    /** Null if the window does not hold the whole header. */
    private @Nullable StoredPage fromWindow(long offset) {
        long start = offset - windowStart;
        if (start < 0 || start >= window.length) {
            return null;
        }
        CompactReader in = new CompactReader(window, (int) start, window.length);
        try {
            return parse(in, offset);
        } catch (CorruptFileException e) {
            if (in.ranOut()) {
                return null;
            }
            throw e.at("the page header is damaged");
        }
    }

    private static StoredPage parse(CompactReader in, long offset) {
        int start = in.position();
        PageType type = PageType.UNKNOWN;
        int bodySize = -1;
        int values = 0;
        long nulls = UNKNOWN;
        long rows = UNKNOWN;
        for (int id = in.firstField(); id != END; id = in.nextField(id)) {
            if (id == 1) {
                type = PageType.of(in.i32(-1));
            } else if (id == 3) {
                bodySize = in.i32(-1);
            } else if ((id == 5 && type == PageType.DATA_PAGE) || (id == 8 && type == PageType.DATA_PAGE_V2)) {
                for (int inner = in.firstField(); inner != END; inner = in.nextField(inner)) {
                    switch (type == PageType.DATA_PAGE && inner > 1 ? 0 : inner) {
                        case 1 -> values = in.i32(-1);
                        case 2 -> nulls = Math.max(UNKNOWN, in.i32(-1));
                        case 3 -> rows = Math.max(UNKNOWN, in.i32(-1));
                        default -> in.skip();
                    }
                }
            } else {
                in.skip();
            }
        }
        if (bodySize < 0 || values < 0) {
            throw new CorruptFileException("its size or its count of values is missing or negative");
        }
        return new StoredPage(type, offset, (long) in.position() - start + bodySize, values, rows, nulls);
    }
}
