package dev.inlay.test.fuzz;

import dev.inlay.format.Footer;
import dev.inlay.format.page.PageHeader;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.RowGroup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Where a page lies in a sound file. */
record StoredPage(ColumnChunk chunk, int offset, PageHeader header) {
    static List<StoredPage> in(byte[] file) throws IOException {
        List<StoredPage> pages = new ArrayList<>();
        for (RowGroup group : Footer.read(InputFile.of(file)).rowGroups()) {
            for (ColumnChunk chunk : group.chunks()) {
                for (int at = (int) chunk.offset(); at < chunk.offset() + chunk.compressedSize(); ) {
                    StoredPage page = new StoredPage(chunk, at, PageHeader.parse(file, at, file.length - at));
                    pages.add(page);
                    at = page.end();
                }
            }
        }
        return pages;
    }

    int bodyStart() {
        return offset + header.headerSize();
    }

    int end() {
        return bodyStart() + header.compressedSize();
    }

    byte[] body(byte[] file) {
        return Arrays.copyOfRange(file, bodyStart(), end());
    }
}
