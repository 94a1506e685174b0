package dev.inlay.test.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Many jobs at once, in the heaps that the manual names. The JVM prints a line if it fails to allocate. */
class LoadTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"scanners, 128, 2, 200000, zstd", "pages, 128, 16, 150000, snappy", "writers, 128, 64, 20000, zstd"})
    void manyJobsFitASmallHeap(String load, int heapMiB, int cores, int rows, String compression) throws Exception {
        manyJobsFitTheHeap(load, heapMiB, cores, rows, compression);
    }

    @Slow
    @ParameterizedTest
    @CsvSource({
        "scanners, 256, 2, 1000000, zstd",
        "scanners, 256, 64, 1000000, zstd",
        "scanners, 128, 2, 200000, snappy",
        "scanners, 128, 2, 200000, gzip",
        "pages, 512, 2, 1000000, snappy",
        "pages, 512, 64, 1000000, snappy",
        "writers, 512, 2, 200000, zstd",
        "writers, 512, 16, 200000, zstd",
        "writers, 512, 64, 200000, snappy",
        "datasets, 512, 2, 70000, zstd",
        "datasets, 512, 64, 70000, zstd",
        "documents, 512, 2, 1500, zstd",
        "documents, 512, 64, 1500, zstd"
    })
    void manyJobsFitTheHeap(String load, int heapMiB, int cores, int rows, String compression) throws Exception {
        List<String> options = List.of("-Xmx" + heapMiB + "m", "-XX:ActiveProcessorCount=" + cores);
        assertThat(Fork.run(folder, options, Load.class, load, rows, compression))
                .isEmpty();
    }
}
