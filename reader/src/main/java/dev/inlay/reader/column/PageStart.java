package dev.inlay.reader.column;

import dev.inlay.format.page.PageHeader;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.PageType;
import dev.inlay.schema.Column;
import dev.inlay.schema.PhysicalType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Measures the start of a PLAIN page whose rest has not been loaded. */
final class PageStart {
    private PageStart() {}

    /** How many whole values it has. None if the levels are not all there. */
    static int values(Page page, Column column) {
        ByteBuffer bytes = ByteBuffer.wrap(page.data).order(ByteOrder.LITTLE_ENDIAN);
        PageHeader header = page.header;
        long at = page.start;
        if (header.type() == PageType.DATA_PAGE_V2) {
            at += (long) header.repetitionBytes() + header.definitionBytes();
        } else {
            at = afterLevels(bytes, at, page.end, column.maxRepetitionLevel(), header.repetitionEncoding());
            at = afterLevels(bytes, at, page.end, column.maxDefinitionLevel(), header.definitionEncoding());
        }
        PhysicalType type = column.type().physical();
        if (at > page.end || type == PhysicalType.BOOLEAN) {
            return 0;
        } else if (type != PhysicalType.BYTE_ARRAY) {
            return (int) (page.end - at) / Math.max(1, column.type().byteWidth());
        }
        int values = 0;
        while ((at = afterItem(bytes, at, page.end)) <= page.end) {
            values++;
        }
        return values;
    }

    private static long afterLevels(ByteBuffer bytes, long at, int end, int max, Encoding encoding) {
        return max == 0 ? at : encoding == Encoding.RLE ? afterItem(bytes, at, end) : end + 1L;
    }

    /** Steps over a length of four bytes and that many more, to somewhere past {@code end} if they are not all there. */
    private static long afterItem(ByteBuffer bytes, long at, int end) {
        long next = at + Integer.BYTES;
        return next > end ? next : next + Integer.toUnsignedLong(bytes.getInt((int) at));
    }
}
