package dev.inlay.cli;

import static dev.inlay.cli.Run.inlay;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** What released versions stored, in {@code ../shared/released}, with overwrites that were interrupted. */
class ReleasedDataTest {
    private static final String SUFFIX = ".jsonl.gz";

    @TestFactory
    Stream<DynamicTest> allOfItGivesTheSameRowsBeforeAndAfterACompaction(@TempDir Path copies) throws IOException {
        Path released = SharedFolder.resolve("released");
        List<Path> expectations;
        try (Stream<Path> files = Files.walk(released, 3)) {
            expectations = files.filter(file -> file.toString().endsWith(SUFFIX))
                    .sorted()
                    .toList();
        }
        assertThat(expectations).isNotEmpty();
        return expectations.stream()
                .map(expected -> dynamicTest(released.relativize(expected).toString(), () -> check(expected, copies)));
    }

    private static void check(Path expected, Path copies) throws IOException {
        String name = expected.getFileName().toString().replace(SUFFIX, "");
        Path data = Files.createTempDirectory(copies, "copy").resolve(name);
        SharedFolder.copy(expected.getParent().resolveSibling("data").resolve(name), data);
        String[] rows;
        try (InputStream in = new GZIPInputStream(Files.newInputStream(expected))) {
            rows = new String(in.readAllBytes(), UTF_8).lines().sorted().toArray(String[]::new);
        }
        assertThat(sortedRows(data)).containsExactly(rows);
        if (Files.isDirectory(data)) {
            inlay("compact", data).succeeded();
            assertThat(sortedRows(data)).containsExactly(rows);
        }
        inlay("verify", data).succeeded();
    }

    private static Stream<String> sortedRows(Path data) {
        return inlay("cat", "--format", "jsonl", data).succeeded().lines().sorted();
    }
}
