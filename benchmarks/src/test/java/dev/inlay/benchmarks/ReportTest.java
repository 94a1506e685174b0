package dev.inlay.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Measure;
import dev.inlay.benchmarks.cases.Operation;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;

class ReportTest {
    private static final Callable<Operation> UNUSED = () -> () -> Checksum.NONE;
    private static final List<Contender> CONTENDERS = List.of(
            Contender.inlay(UNUSED),
            Contender.peer("jvm", UNUSED),
            Contender.peer("duckdb", UNUSED),
            new Contender("floor", Role.FLOOR, UNUSED));

    private final List<Trial> trials = new ArrayList<>();
    private final Map<String, Result> results = new HashMap<>();

    /** Contenders beyond the figures have failed. */
    private void add(String name, int cores, Measure measure, double... figures) {
        Case task = Case.of(name, cores, () -> Checksum.NONE, CONTENDERS).measuring(measure);
        for (int i = 0; i < CONTENDERS.size(); i++) {
            Trial trial = new Trial(task, CONTENDERS.get(i), Variant.NONE);
            trials.add(trial);
            if (i < figures.length) {
                results.put(trial.id(), new Result(trial.id(), measure.unit(), figures[i], 0, 1000, 3, 0, 0));
            }
        }
    }

    @Test
    void ratiosAreAgainstTheFastestPeerAndNeverTheFloor() {
        add("job/a", 1, Measure.TIME, 200, 900, 300, 150);
        add("job/a", 2, Measure.TIME, 100, 200, 400, 75);
        add("job/b", 2, Measure.TIME, 100, 800);

        assertThat(new Report(Comparison.of(trials, results)).toString()).contains("""
                | case     | inlay | jvm | duckdb |  floor | speedup | vs JVM | vs DuckDB | inlay/floor | above floor | 2c/1c | fastest peer |
                | -------- | ----: | --: | -----: | -----: | ------: | -----: | --------: | ----------: | ----------: | ----: | ------------ |
                | job/a/1c |   200 | 900 |    300 |    150 |   1.50x |  4.50x |     1.50x |       1.333 |       0.333 |       | duckdb       |
                | job/a/2c |   100 | 200 |    400 |   75.0 |   2.00x |  2.00x |     4.00x |       1.333 |       0.200 | 0.500 | jvm          |
                | job/b/2c |   100 | 800 | FAILED | FAILED |   8.00x |  8.00x |           |             |             |       | jvm          |
                """, """
                | job/2c |     2 |   4.00x |  4.00x |     4.00x |       1.333 |       0.200 | 0.500 | 2.00x job/a |
                """);
    }

    @Test
    void sizesAreAShareOfThePeersAndGrowthAMultipleOfTheSmallerCase() {
        add("size/a", 2, Measure.SIZE, 9, 10);
        add("scaling/1x", 2, Measure.TIME, 20);
        add("scaling/10x", 2, Measure.TIME, 210);

        assertThat(Comparison.of(trials, results))
                .extracting(Comparison::ratios)
                .containsExactly(Map.of("inlay/peer", 0.9), Map.of(), Map.of("10x/1x", 10.5));
    }

    @Test
    void resultsComeBackFromTheirCsv(@TempDir Path folder) throws IOException {
        List<Result> written = List.of(new Result("job/2c/-Da=1,2", "ms", 0.1 + 0.2, 0.25, 7, 3, 1L << 40, 0.01));
        Result.writeCsv(written, folder.resolve("results.csv"));

        assertThat(Result.readCsv(folder.resolve("results.csv"))).isEqualTo(written);
    }

    @Test
    void theChartsBarsMeetAtOneAndHalvingIsAsLongAsDoubling() throws Exception {
        add("won/a", 2, Measure.TIME, 100, 200);
        add("lost/a", 2, Measure.TIME, 200, 100);
        add("alone/a", 2, Measure.TIME, 100);

        Document svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(new Chart(Comparison.of(trials, results)).toString())));

        assertThat(svg.getElementsByTagName("rect").getLength()).isEqualTo(2);
        assertThat(bar(svg, 0, "width")).isPositive().isEqualTo(bar(svg, 1, "width"));
        assertThat(bar(svg, 1, "x") + bar(svg, 1, "width")).isEqualTo(bar(svg, 0, "x"));
    }

    private static double bar(Document svg, int index, String attribute) {
        return Double.parseDouble(((Element) svg.getElementsByTagName("rect").item(index)).getAttribute(attribute));
    }
}
