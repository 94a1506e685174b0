package dev.inlay.test.fuzz;

import static dev.inlay.test.fuzz.Target.unlessRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.inlay.format.BloomFilter;
import dev.inlay.format.ChunkIndexes;
import dev.inlay.format.ColumnIndex;
import dev.inlay.format.Footer;
import dev.inlay.format.OffsetIndex;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.RowGroup;
import dev.inlay.metadata.Statistics;
import dev.inlay.schema.Column;
import dev.inlay.schema.Schema;
import dev.inlay.test.interop.RandomFiles;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** The footer and all that it points to but pages: what is handed out lies inside the file and agrees with itself. */
final class FooterTarget implements Target {
    /** Files of few rows, which are mostly metadata. */
    @Override
    public List<byte[]> seeds(Random random) {
        return Stream.generate(() ->
                        RandomFiles.write(random, RandomFiles.schema(random, 2), random.nextInt(6), options -> options))
                .filter(file -> file.length < 3000)
                .limit(100)
                .toList();
    }

    @Override
    public boolean check(byte[] input) throws Exception {
        InputFile file = InputFile.of(input);
        Optional<FileMetadata> footer = unlessRefused(() -> Footer.read(file));
        if (footer.isPresent()) {
            assertEquals(
                    footer.get().schema(), Schema.parse(footer.get().schema().toString()));
            checkChunks(footer.get(), file);
        }
        return footer.isPresent();
    }

    private static void checkChunks(FileMetadata footer, InputFile file) throws Exception {
        List<Column> columns = footer.schema().columns();
        for (RowGroup group : footer.rowGroups()) {
            group.sortingColumns().forEach(key -> assertTrue(key.columnIndex() < columns.size()));
            for (Column column : columns) {
                ColumnChunk chunk = unlessRefused(() -> group.chunk(column)).orElse(null);
                if (chunk != null) {
                    assertTrue(chunk.compressedSize() == 0
                            || chunk.offset() <= footer.footerOffset() - chunk.compressedSize());
                    unlessRefused(() -> checked(chunk.statistics()));
                    unlessRefused(() -> checkedIndexes(chunk, file));
                    unlessRefused(() -> checkedBloomFilter(chunk, file));
                }
            }
        }
    }

    private static Object checked(Statistics statistics) {
        assertTrue(statistics.nullCount() >= Statistics.UNKNOWN && statistics.nanCount() >= Statistics.UNKNOWN);
        return Arrays.asList(statistics.min(), statistics.max(), statistics.toString());
    }

    private static Object checkedIndexes(ColumnChunk chunk, InputFile file) throws IOException {
        OffsetIndex pages = ChunkIndexes.of(chunk, file).readOffsetIndex();
        ColumnIndex index = pages == null ? null : ChunkIndexes.of(chunk, file).readColumnIndex(pages);
        for (int page = 0; pages != null && page < pages.pageCount(); page++) {
            assertTrue(pages.offset(page) >= chunk.offset() && pages.size(page) <= file.length() - pages.offset(page));
            assertEquals(page, pages.pageOf(pages.firstRow(page + 1) - 1));
            if (index != null) {
                checked(index.page(page));
            }
        }
        return index;
    }

    private static Object checkedBloomFilter(ColumnChunk chunk, InputFile file) throws IOException {
        long hash = BloomFilter.hash(1L);
        BloomFilter whole = ChunkIndexes.of(chunk, file).readBloomFilter();
        assertEquals(
                whole == null || whole.mightContain(hash),
                ChunkIndexes.of(chunk, file).mightContainAny(hash));
        return whole;
    }
}
