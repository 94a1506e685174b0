package dev.inlay.test.filter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.dataset.Dataset;
import dev.inlay.filter.Filter;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Type;
import dev.inlay.test.Shared;
import dev.inlay.vector.Batch;
import dev.inlay.vector.Values;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The shared filter cases on folders, and on single files of which many have faulty statistics. */
class FilterCasesTest {
    @TestFactory
    Stream<DynamicTest> eachCaseGivesItsRowsWithPruningOnAndOff() throws IOException {
        return tests(Shared.path("cases"));
    }

    @TestFactory
    Stream<DynamicTest> soDoesEachOddityOfOtherWriters() throws IOException {
        return tests(Shared.path("oddities"));
    }

    private static Stream<DynamicTest> tests(Path cases) throws IOException {
        return Files.readAllLines(cases.resolve("cases.tsv")).stream()
                .skip(1)
                .map(line -> line.split("\t", -1))
                .map(fields -> DynamicTest.dynamicTest(
                        fields[0] + ": " + fields[1],
                        () -> check(cases.resolve(fields[0]), Filter.parse(fields[1]), ids(fields[2]))));
    }

    private static void check(Path path, Filter filter, List<Long> expected) throws IOException {
        assertThat(Filter.parse(filter.toString())).isEqualTo(filter);
        for (boolean pruning : new boolean[] {true, false}) {
            ReadOptions options = ReadOptions.defaults().withPruning(pruning);
            try (Closeable opened =
                    Files.isDirectory(path) ? Dataset.open(path, options) : ParquetReader.open(path, options)) {
                Scan scan = (opened instanceof Dataset folder ? folder.scan() : ((ParquetReader) opened).scan())
                        .where(filter);
                String where = path.getFileName() + ", " + filter + ", pruning " + pruning;
                List<Long> ids = ids(scan.select("id"));
                assertThat(opened instanceof Dataset ? ids.stream().sorted().toList() : ids)
                        .as(where)
                        .isEqualTo(expected);
                assertThat(ids(scan)).as("%s, all columns", where).isEqualTo(ids);
                assertThat(scan.count()).as(where).isEqualTo(expected.size());
            }
        }
    }

    private static List<Long> ids(Scan scan) throws IOException {
        List<Long> ids = new ArrayList<>();
        try (BatchReader batches = scan.batches()) {
            for (Batch batch : batches) {
                int id = batch.schema().indexOf("id");
                Type type = batch.schema().fields().get(id).type();
                for (int i = 0; i < batch.rowCount(); i++) {
                    ids.add(((Number) Values.get(type, batch.columns().get(id), i)).longValue());
                }
            }
        }
        return ids;
    }

    /** Reads {@code none} or {@code 3,7-9}. */
    private static List<Long> ids(String ranges) {
        return Stream.of(ranges.split(",", -1))
                .filter(range -> !range.equals("none"))
                .map(range -> range.split("-", -1))
                .flatMap(ends -> LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }
}
