package dev.inlay.cli;

import static dev.inlay.cli.Run.inlay;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The filters of {@code ../shared/cases} and {@code ../shared/oddities}, on which a careless reader goes wrong. */
class FilterCasesTest {
    @TestFactory
    Stream<DynamicTest> everyFilterReturnsExactlyItsRows() throws IOException {
        return tests(SharedFolder.resolve("cases"));
    }

    @TestFactory
    Stream<DynamicTest> soDoesEveryFilterOnTheOdditiesOfOtherWriters() throws IOException {
        return tests(SharedFolder.resolve("oddities"));
    }

    private static Stream<DynamicTest> tests(Path cases) throws IOException {
        return SharedFolder.table(cases.resolve("cases.tsv"))
                .map(row -> dynamicTest(row[0] + ": " + row[1], () -> check(cases.resolve(row[0]), row[1], row[2])));
    }

    private static void check(Path path, String filter, String ranges) {
        long[] expected = ranges.equals("none")
                ? new long[0]
                : Arrays.stream(ranges.split(",", -1))
                        .flatMapToLong(FilterCasesTest::ids)
                        .sorted()
                        .toArray();
        long[] printed = inlay("cat", "--format", "jsonl", "--columns", "id", "--where", filter, path)
                .succeeded()
                .lines()
                .mapToLong(
                        line -> Long.parseLong(Json.at(Json.parse(line), "id").toString()))
                .sorted()
                .toArray();
        assertThat(printed).as("%s: %s", path, filter).isEqualTo(expected);
        assertThat(inlay("count", "--where", filter, path).succeeded())
                .as("%s: %s", path, filter)
                .isEqualTo(expected.length + "\n");
    }

    private static LongStream ids(String range) {
        String[] ends = range.split("-", -1);
        return LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]));
    }
}
