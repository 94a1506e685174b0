package dev.inlay.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.benchmarks.Worker.Step;
import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.jobs.Inputs;
import dev.inlay.benchmarks.jobs.Jobs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HarnessTest {
    private static final Checksum RIGHT = new Checksum(10, 55, 1e6);
    private static final Callable<Operation> CORRECT = () -> () -> RIGHT;

    @Test
    void everyWordMustMatchAWholeWordOfTheName() {
        Options options = new Options(List.of("scan/line.*", "--long", "inlay,trino", "--except=none,snappy/trino"));

        assertThat(options.selects("scan/lineitem/zstd/1c/trino")).isTrue();
        assertThat(options.selects("scan/lineitem/zstd/1c/inlay-loop")).isFalse();
        assertThat(options.selects("scan/lineitem/none/1c/inlay")).isTrue();
        assertThat(options.selects("scan/lineitem/none/1c/trino")).isFalse();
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
        Measurement measurement =
                new Measurement(new Trial(task, contender, Variant.NONE), new Options(List.of("--check")));
        measurement.start();
        return measurement.finish();
    }

    @Test
    void variantsRunBesideInlayWhereTheyCanTakeEffect() {
        List<Contender> contenders = List.of(Contender.inlay(CORRECT), Contender.peer("peer", CORRECT));
        List<Case> cases =
                List.of(Case.of("scan/a", 1, () -> RIGHT, contenders), Case.of("csv/a", 1, () -> RIGHT, contenders));
        Options options = new Options(List.of("inlay", "--beside=jdk17", "--beside=no-native,-Xss2m"));

        assertThat(Trial.selected(cases, options))
                .extracting(Trial::id)
                .containsExactly(
                        "scan/a/1c/inlay",
                        "scan/a/1c/jdk17",
                        "scan/a/1c/no-native+-Xss2m",
                        "csv/a/1c/inlay",
                        "csv/a/1c/jdk17");
        assertThatThrownBy(() -> new Options(List.of("--beside=jdk11"))).hasMessageContaining("jdk11");
    }

    @Test
    void contendersTakeTurnsAndOnlyASlowJvmPeerIsTimedLess() throws Exception {
        Map<String, Double> times = Map.of("inlay", 100.0, "near", 200.0, "far", 900.0, "duckdb", 900.0);
        List<Contender> contenders = List.of(
                Contender.inlay(CORRECT),
                Contender.peer("near", CORRECT),
                Contender.peer("far", CORRECT),
                Contender.peer("duckdb", CORRECT),
                Contender.peer("broken", CORRECT));
        Options options = new Options(List.of());
        List<String> turns = new ArrayList<>();
        Map<String, Long> runs = new HashMap<>();

        Contest.run(
                Trial.selected(List.of(Case.of("job", 1, () -> RIGHT, contenders)), options),
                options,
                (step, trial) -> {
                    String name = trial.contender().name();
                    if (step != Step.FINISH) {
                        turns.add(name);
                    }
                    return Optional.ofNullable(times.get(name))
                            .map(time ->
                                    new Result(name, "ms", time, time, time, Collections.frequency(turns, name), 0, 0));
                },
                result -> runs.put(result.id(), result.runs()));

        assertThat(turns).startsWith("inlay", "near", "far", "duckdb", "broken", "inlay", "near", "duckdb", "inlay");
        assertThat(runs).isEqualTo(Map.of("inlay", 5L, "near", 5L, "far", 1L, "duckdb", 3L));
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
