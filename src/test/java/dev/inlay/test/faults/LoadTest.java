package dev.inlay.test.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many jobs at once, in the heaps that the manual names. The JVM prints a line if it fails to allocate. */
class LoadTest {
    @TempDir
    Path folder;

    @Test
    void sixtyFourThreadsScanOneFileInASmallHeap() throws Exception {
        manyJobsFitTheHeap("scanners", 128, 200_000, "zstd");
    }

    @Slow
    @ParameterizedTest
    @CsvSource({
        "scanners, 256, 1000000, zstd",
        "scanners, 128, 200000, snappy",
        "scanners, 128, 200000, gzip",
        "writers, 512, 200000, zstd",
        "datasets, 512, 70000, zstd",
        "documents, 512, 1500, zstd"
    })
    void manyJobsFitTheHeap(String load, int heapMiB, int rows, String compression) throws Exception {
        assertThat(Fork.run(folder, heapMiB, Load.class, load, rows, compression))
                .isEmpty();
    }
}
