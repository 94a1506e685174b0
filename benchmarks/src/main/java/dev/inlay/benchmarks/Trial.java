package dev.inlay.benchmarks;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.jobs.Inputs;
import dev.inlay.benchmarks.jobs.Jobs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One contender on one case: a cell of the table. */
record Trial(Case task, Contender contender) {
    /** The trials that a command line selects. */
    static List<Trial> selected(Options options) {
        List<Trial> trials = new ArrayList<>();
        for (Case task : Jobs.cases(new Inputs(Path.of(System.getProperty("inlay.bench.data"))))) {
            for (Contender contender : task.contenders()) {
                Trial trial = new Trial(task, contender);
                if (options.selects(trial.id())) {
                    trials.add(trial);
                }
            }
        }
        return trials;
    }

    String id() {
        return task.id() + "/" + contender.name();
    }

    /** Trials with the same key share a JVM, so that a library is compiled once for all the inputs of a job. */
    String forkKey() {
        return task.job() + "/" + task.cores() + "/" + task.heapMebibytes() + "/" + contender.name();
    }
}
