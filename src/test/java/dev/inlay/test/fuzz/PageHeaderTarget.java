package dev.inlay.test.fuzz;

import static dev.inlay.test.fuzz.Target.unlessRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.inlay.format.page.PageHeader;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.PageType;
import dev.inlay.test.interop.RandomFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** A page header depends on its own bytes alone, asks for more when cut short, and survives being written again. */
final class PageHeaderTarget implements Target {
    @Override
    public List<byte[]> seeds(Random random) throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            byte[] file = RandomFiles.write(random, RandomFiles.schema(random, 2), 5, options -> options);
            StoredPage.in(file).forEach(page -> seeds.add(Arrays.copyOfRange(file, page.offset(), page.bodyStart())));
        }
        return seeds;
    }

    @Override
    public boolean check(byte[] input) throws Exception {
        PageHeader header =
                unlessRefused(() -> PageHeader.parse(input, 0, input.length)).orElse(null);
        if (header == null) {
            return false;
        }
        long levels = (long) header.repetitionBytes() + header.definitionBytes();
        assertTrue(
                (header.valueCount() | header.rowCount() | header.repetitionBytes() | header.definitionBytes()) >= 0);
        assertTrue(levels <= header.compressedSize() && levels <= header.uncompressedSize());
        assertTrue(levels == 0 || header.type() == PageType.DATA_PAGE_V2);
        assertEquals(header, PageHeader.parse(Arrays.copyOf(input, header.headerSize()), 0, header.headerSize()));
        assertNull(PageHeader.parse(input, 0, header.headerSize() - 1));
        if (isWritable(header)) {
            byte[] written = header.toBytes();
            assertArrayEquals(
                    written, PageHeader.parse(written, 0, written.length).toBytes());
        }
        return true;
    }

    private static boolean isWritable(PageHeader header) {
        return (header.type().isData() || header.type() == PageType.DICTIONARY_PAGE)
                && !List.of(header.encoding(), header.definitionEncoding(), header.repetitionEncoding())
                        .contains(Encoding.UNKNOWN);
    }
}
