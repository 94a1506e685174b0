package dev.inlay.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.inlay.benchmarks.Worker.Step;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The contenders of one case taking turns, so that a slow spell of the machine falls on all of them. */
final class Contest {
    private static final int ROUNDS = 5;

    /** Slow runs are repeated only this often, once they have taken {@link #ENOUGH_MILLISECONDS}. */
    private static final int FEWEST_RUNS = 3;

    private static final double ENOUGH_MILLISECONDS = 1500;

    /** A JVM peer this much slower than another decides no ratio, and stops after {@link #GLANCE_MILLISECONDS}. */
    private static final double OUTCLASSED = 1.5;

    private static final double GLANCE_MILLISECONDS = 500;

    /** The JVMs of the contenders. */
    interface Forks {
        /** Returns the trial's result so far, or nothing if it has failed. */
        Optional<Result> take(Step step, Trial trial) throws IOException, InterruptedException;
    }

    private final Options options;
    private final Forks forks;
    private final Map<Trial, Result> running = new LinkedHashMap<>();
    private final Map<Trial, Result> latest = new LinkedHashMap<>();

    private Contest(Options options, Forks forks) {
        this.options = options;
        this.forks = forks;
    }

    /** Reports each trial that gave the right checksum. */
    static void run(List<Trial> trials, Options options, Forks forks, Consumer<Result> results)
            throws IOException, InterruptedException {
        Contest contest = new Contest(options, forks);
        for (Trial trial : trials) {
            contest.advance(Step.START, trial);
            if (!trial.isSampled(options)) {
                contest.finish(trial).ifPresent(results);
            }
        }
        for (int round = 1; !contest.running.isEmpty(); round++) {
            for (Trial trial : List.copyOf(contest.running.keySet())) {
                if (round < ROUNDS && contest.needsMore(trial)) {
                    contest.advance(Step.SAMPLE, trial);
                } else {
                    contest.finish(trial).ifPresent(results);
                }
            }
        }
    }

    private void advance(Step step, Trial trial) throws IOException, InterruptedException {
        Optional<Result> result = forks.take(step, trial);
        result.ifPresentOrElse(
                sofar -> {
                    running.put(trial, sofar);
                    latest.put(trial, sofar);
                },
                () -> running.remove(trial));
    }

    private Optional<Result> finish(Trial trial) throws IOException, InterruptedException {
        return running.remove(trial) == null ? Optional.empty() : forks.take(Step.FINISH, trial);
    }

    private boolean needsMore(Trial trial) {
        Result own = requireNonNull(running.get(trial));
        double spent = own.runs() * own.median() / options.stretch();
        boolean outclassed = trial.contender().isJvmRival()
                && latest.entrySet().stream()
                        .anyMatch(other -> other.getKey().contender().isJvmRival()
                                && OUTCLASSED * other.getValue().median() < own.min());
        return outclassed ? spent < GLANCE_MILLISECONDS : own.runs() < FEWEST_RUNS || spent < ENOUGH_MILLISECONDS;
    }
}
