package dev.inlay.test.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.ParquetReader;
import dev.inlay.test.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Extreme data works in the heap that the manual names, and in a smaller one meets a limit that names its option. */
@Slow
class ExtremesTest {
    @TempDir
    Path folder;

    @Test
    void aFileOfFiveGigabytes() throws Exception {
        works(256, "writeIds", 630_000_000);
        assertThat(Files.size(file())).isGreaterThan(5_000_000_000L);
        works(64, "readIds", 630_000_000);
    }

    @Test
    void aChunkOfOverTwoGibibytes() throws Exception {
        works(3072, "writeOneChunk", 280_000_000);
        assertThat(rowGroups().get(0).chunks().get(0).compressedSize()).isGreaterThan(1L << 31);
        works(64, "readIds", 280_000_000);
    }

    @Test
    void aValueOfFiveHundredMegabytes() throws Exception {
        int size = 500_000_000;
        works(3072, "writeValue", size);
        works(1536, "readValue", size);
        works(2048, "readValueAsRecord", size);
        isRefused(1024, "readValue", size);
        isRefused(1536, "writeValue", size);
        works(5120, "sortValue", size);
    }

    @Test
    void aPageThatHardlyCompressesIsReadOrRefusedInEveryHeap() throws Exception {
        int size = 100 << 20;
        works(1024, "writeValue", size);
        isRefused(256, "readValue", size);
        for (int heap = 260; heap < 320; heap += 10) {
            assertThat(Fork.run(folder, heap, Extreme.class, "readValue", size)).matches("|.*withMemoryBudget.*");
        }
        works(320, "readValue", size);
    }

    @Test
    void tenThousandColumns() throws Exception {
        works(256, "columns", 10_000);
    }

    @Test
    void fortyThousandRowGroups() throws Exception {
        works(128, "writeRowGroups", 40_000);
        assertThat(rowGroups()).hasSize(40_000);
        works(128, "readIds", 40_000);
    }

    @Test
    void aListOfTenMillionElements() throws Exception {
        isRefused(128, "writeList", 10_000_000);
        works(512, "writeList", 10_000_000);
        isRefused(128, "readList", 10_000_000);
        works(768, "readList", 10_000_000);
    }

    @Test
    void mapKeysOfOneGibibyte() throws Exception {
        Path maps = Shared.path("conformance/files/parquet-testing/data/large_string_map.brotli.parquet");
        isRefused(256, "readMaps", maps);
        isRefused(1536, "readMaps", maps);
        works(3072, "readMaps", maps);
    }

    private void works(int heapMiB, String step, Object size) throws Exception {
        assertThat(Fork.run(folder, heapMiB, Extreme.class, step, size)).isEmpty();
    }

    private void isRefused(int heapMiB, String step, Object size) throws Exception {
        assertThat(Fork.run(folder, heapMiB, Extreme.class, step, size)).contains("withMemoryBudget");
    }

    private Path file() {
        return folder.resolve("work/file");
    }

    private List<RowGroup> rowGroups() throws IOException {
        try (ParquetReader reader = ParquetReader.open(file())) {
            return reader.metadata().rowGroups();
        }
    }
}
