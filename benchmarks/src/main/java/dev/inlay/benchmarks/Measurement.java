package dev.inlay.benchmarks;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Measure;
import dev.inlay.benchmarks.cases.Operation;
import org.openjdk.jmh.util.MultisetStatistics;
import org.openjdk.jmh.util.Statistics;

/**
 * One trial in this JVM, measured in slices so that the contenders of a case can take turns. A slice counts only if the
 * JIT was quiet in it and in one before, or if it never falls quiet. All times are in milliseconds.
 */
final class Measurement {
    private static final double SLICE = 100;

    /** The JIT pauses between its tiers, which in a new JVM would pass for quiet. */
    private static final double SHORTEST_FIRST_WARM_UP = 2500;

    /** How much time may go to slices that do not count. */
    private static final double PATIENCE = 6000;

    /** A run this long gains nothing from one before it, if the JIT is quiet. */
    private static final double LONG_RUN = 700;

    private static final int RUNS_OF_A_SHARE = 5;

    private static boolean cold = true;

    private final Trial trial;
    private final Options options;
    private final int stretch;
    private final Operation operation;
    private final MultisetStatistics figures = new MultisetStatistics();
    private double discarded;
    private double compiled;

    /** Sets the trial up. */
    Measurement(Trial trial, Options options) throws Exception {
        this.trial = trial;
        this.options = options;
        this.stretch = options.stretch();
        this.operation = trial.contender().setUp().call();
    }

    /** Takes the first figure, which is the only one unless the trial is {@link Trial#isSampled sampled}. */
    Result start() throws Exception {
        Timed.operation = operation;
        if (trial.isSampled(options)) {
            warmUp();
            return figures.getN() == 0 ? sample() : result();
        }
        Measure measure = trial.task().measure();
        boolean warm = (measure == Measure.ALLOCATION || measure == Measure.SHARE) && !options.has("check");
        if (warm) {
            warmUp();
        }
        for (int i = warm && measure == Measure.SHARE ? RUNS_OF_A_SHARE : 1; i > 0; i--) {
            runOnce(measure);
        }
        return result();
    }

    private void runOnce(Measure measure) throws Exception {
        operation.reset();
        long start = System.nanoTime();
        Timed.returned = operation.run();
        double time = (System.nanoTime() - start) / 1e6;
        double figure = switch (measure) {
            case TIME, FIRST_RUN -> time;
            case SIZE -> operation.bytesWritten() / 1e6;
            case ALLOCATION, SHARE, MEMORY -> operation.figure();
        };
        figures.addValue(figure, 1);
    }

    private void warmUp() throws Exception {
        // What the set-up made would otherwise be promoted, and what the last trial left collected, during the runs.
        System.gc();
        double shortest = cold ? stretch * SHORTEST_FIRST_WARM_UP : 0;
        cold = false;
        while (true) {
            Statistics times = Jmh.time(stretch * SLICE);
            if (isSettled(times) && discarded + times.getSum() >= shortest) {
                if (times.getMin() >= LONG_RUN && trial.isSampled(options)) {
                    count(times);
                }
                return;
            }
            discarded += times.getSum();
        }
    }

    /** Adds one slice that counts. */
    Result sample() throws Exception {
        Statistics times = Jmh.time(stretch * SLICE);
        while (!isSettled(times)) {
            discarded += times.getSum();
            times = Jmh.time(stretch * SLICE);
        }
        count(times);
        return result();
    }

    private boolean isSettled(Statistics times) {
        return Timed.compiled < Jit.QUIET_SHARE * times.getSum() || discarded >= stretch * PATIENCE;
    }

    private void count(Statistics times) {
        times.getRawData().forEachRemaining(time -> figures.addValue(time.getKey(), time.getValue()));
        compiled += Timed.compiled;
    }

    /** Checks the last run, and ends the trial. */
    Result finish() throws Exception {
        if (options.has("profile") && trial.isSampled(options)) {
            Jmh.profile(trial.id(), options.values("profile"), stretch);
        }
        if (trial.contender().role() != Role.FLOOR) {
            trial.task().prepare().call().require(operation.outcome(Timed.returned));
        }
        Result result = result();
        // The next trial needs the heap that this one's data takes.
        Timed.operation = () -> Checksum.NONE;
        operation.close();
        return result;
    }

    /** Removes what a trial that failed has left. */
    void abandon() throws Exception {
        operation.close();
    }

    private Result result() throws Exception {
        return new Result(
                trial.id(),
                trial.task().measure().unit(),
                figures.getPercentile(50),
                figures.getMin(),
                figures.getMax(),
                figures.getN(),
                operation.bytesWritten(),
                compiled == 0 ? 0 : compiled / figures.getSum());
    }
}
