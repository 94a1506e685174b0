package dev.inlay.benchmarks;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Measure;
import dev.inlay.benchmarks.jobs.Inputs;
import dev.inlay.benchmarks.jobs.Jobs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One contender on one case: a cell of the report. */
record Trial(Case task, Contender contender, Variant variant) {
    /** The trials that a command line selects. */
    static List<Trial> selected(Options options) {
        return selected(Jobs.cases(new Inputs(Path.of(System.getProperty("inlay.bench.data")))), options);
    }

    static List<Trial> selected(List<Case> cases, Options options) {
        List<Trial> trials = new ArrayList<>();
        for (Case task : cases) {
            for (Contender contender : task.contenders()) {
                Trial trial = new Trial(task, contender, variantOf(contender, options));
                if (options.selects(trial.id())) {
                    trials.add(trial);
                    if (contender.role() == Role.INLAY) {
                        options.variantsBeside().forEach(variant -> trials.add(trial.as(variant)));
                    }
                }
            }
        }
        Set<String> names = new HashSet<>();
        trials.removeIf(trial -> !trial.variant.fits(trial.task) || !names.add(trial.id()));
        return trials;
    }

    private static Variant variantOf(Contender contender, Options options) {
        if (contender.role() == Role.VARIANT) {
            return new Variant(List.of(contender.name()));
        }
        return contender.role().runsInlay() ? options.variant() : Variant.NONE;
    }

    private Trial as(Variant other) {
        return new Trial(task, new Contender(other.toString(), Role.VARIANT, contender.setUp()), other);
    }

    /** Whether the trial is run many times, in turns with the others of its case. */
    boolean isSampled(Options options) {
        return task.measure() == Measure.TIME && !options.has("check");
    }

    String id() {
        return task.id() + "/" + contender.name();
    }
}
