package dev.inlay.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.jobs.Inputs;
import dev.inlay.benchmarks.jobs.Jobs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HarnessTest {
    private static final Checksum RIGHT = new Checksum(10, 55, 1e6);
    private static final Callable<Operation> CORRECT = () -> () -> RIGHT;

    @Test
    void everyWordMustMatchAWholeWordOfTheName() {
        Options options = new Options(List.of("scan/line.*", "--long", "inlay,trino"));

        assertThat(options.selects("scan/lineitem/zstd/1c/trino")).isTrue();
        assertThat(options.selects("scan/lineitem/zstd/1c/inlay-loop")).isFalse();
        assertThat(options.selects("write/lineitem/1c/inlay")).isFalse();
    }

    @Test
    void aContenderWithAnotherChecksumFails() throws Exception {
        assertThat(check(new Checksum(10, 55, Math.nextUp(1e6))).runs()).isEqualTo(1);
        for (Checksum wrong : List.of(
                new Checksum(9, 55, 1e6),
                new Checksum(10, 54, 1e6),
                new Checksum(10, 55, 1e6 + 0.01),
                new Checksum(10, 55, Double.NaN))) {
            assertThatThrownBy(() -> check(wrong)).hasMessageContaining("Wrong result");
        }
    }

    private static Result check(Checksum returned) throws Exception {
        Contender contender = Contender.peer("peer", () -> () -> returned);
        Case task = Case.of("job", 1, () -> RIGHT, List.of(contender));
        return new Measurement(new Trial(task, contender), new Options(List.of("--check"))).run();
    }

    @Test
    void ratiosAreAgainstTheFastestPeerAndNeverTheFloor() {
        List<Contender> contenders = List.of(
                Contender.inlay(CORRECT),
                Contender.peer("slow", CORRECT),
                Contender.peer("fast", CORRECT),
                new Contender("floor", Role.FLOOR, CORRECT),
                Contender.peer("broken", CORRECT));
        double[][] times = {{200, 900, 300, 150}, {110, 900, 330, 80}};
        List<Trial> trials = new ArrayList<>();
        Map<String, Result> results = new HashMap<>();
        for (int cores = 1; cores <= 2; cores++) {
            Case task = Case.of("job", cores, () -> RIGHT, contenders);
            for (int i = 0; i < contenders.size(); i++) {
                Trial trial = new Trial(task, contenders.get(i));
                trials.add(trial);
                if (i < times[0].length) {
                    Result sent = new Result(trial.id(), times[cores - 1][i], 0, 1000, 3, i == 0 ? 2_500_000 : 0);
                    results.put(trial.id(), Result.fromLine(sent.toLine()).orElseThrow());
                }
            }
        }

        assertThat(new Report(trials, results).toString()).startsWith("""
                | case   |        inlay | slow | fast | floor | broken | speedup | over | 2c/1c |
                | ------ | -----------: | ---: | ---: | ----: | -----: | ------: | ---- | ----: |
                | job/1c | 200 (2.5 MB) |  900 |  300 |   150 | FAILED |   1.50x | fast |       |
                | job/2c | 110 (2.5 MB) |  900 |  330 |  80.0 | FAILED |   3.00x | fast |  0.55 |
                """);
    }

    @Test
    void casesHaveDistinctNamesAndListingThemTouchesNoFile(@TempDir Path folder) {
        assertThat(Jobs.cases(new Inputs(folder)).stream().map(Case::id))
                .isNotEmpty()
                .doesNotHaveDuplicates();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void confinementHoldsForThreadsThatAlreadyRunAndThenEnds() throws Exception {
        assumeTrue(Affinity.isSupported());
        String before = coresOfFirstThread();
        try (Affinity unused = Affinity.confineTo(1)) {
            assertThat(coresOfFirstThread()).matches("Cpus_allowed_list:\\s+\\d+");
        }
        assertThat(coresOfFirstThread()).isEqualTo(before);
    }

    private static String coresOfFirstThread() throws Exception {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("Cpus_allowed_list"))
                .findFirst()
                .orElseThrow();
    }
}
