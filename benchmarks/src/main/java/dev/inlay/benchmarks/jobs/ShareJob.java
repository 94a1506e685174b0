package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Measure;
import dev.inlay.benchmarks.engines.CallerShare;
import java.util.List;

/** How much of other jobs' work falls to the calling thread on a large machine. That share caps what more cores gain. */
final class ShareJob {
    private static final int PROCESSORS = 16;

    private ShareJob() {}

    static List<Case> cases(List<Case> others) {
        return List.of(
                share("collect", "scan/main/lineitem/by-duckdb", others),
                share("stream", "records/read/flat", others),
                share("forkjoin", "records/parallel/flat", others),
                share("batch", "write/main/lineitem", others),
                share("writeall", "records/write/flat", others),
                share("routing", "dataset/partitioned/categories", others),
                share("sorting", "dataset/sorted/number", others),
                share("import", "csvsource/lineitem", others));
    }

    private static Case share(String name, String original, List<Case> others) {
        Case timed = others.stream()
                .filter(other -> other.name().equals(original))
                .findFirst()
                .orElseThrow();
        List<Contender> inlay = timed.contenders().stream()
                .filter(contender -> contender.role() == Role.INLAY)
                .map(contender ->
                        Contender.inlay(() -> new CallerShare(contender.setUp().call())))
                .toList();
        return Case.of("share/" + name, PROCESSORS, timed.prepare(), inlay).measuring(Measure.SHARE);
    }
}
