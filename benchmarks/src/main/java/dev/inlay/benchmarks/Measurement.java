package dev.inlay.benchmarks;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Operation;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import one.profiler.AsyncProfiler;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/**
 * Measures one trial in this JVM. It warms up on all cores, so that the JIT has one to itself, and until the JIT falls
 * quiet. Then JMH times every run on the case's cores alone. All times are in milliseconds.
 */
final class Measurement {
    private static final double WARM_UP_WINDOW = 300;
    private static final double LONGEST_WARM_UP = 3000;
    /** The JIT is quiet when it compiles for less than this share of a window. */
    private static final double QUIET_SHARE = 0.05;

    private static final double SHORTEST_MEASUREMENT = 900;
    private static final double LONGEST_MEASUREMENT = 2500;

    /** A JVM's first warm-up goes the whole length: the JIT pauses between its tiers, which would pass for quiet. */
    private static boolean cold = true;

    private final Trial trial;
    private final Options options;
    private final int stretch;

    Measurement(Trial trial, Options options) {
        this.trial = trial;
        this.options = options;
        this.stretch = options.has("long") ? 4 : 1;
    }

    /** Runs the harness once on nothing, or the JIT would compile it during a JVM's first measurement. */
    static void rehearse() throws Exception {
        try (Affinity unused = Affinity.confineTo(1)) {
            new Runner(jmh(1).build()).runSingle();
        }
    }

    Result run() throws Exception {
        Checksum expected = trial.task().prepare().call();
        Operation operation = trial.contender().setUp().call();
        try {
            Timed.operation = operation;
            boolean once = options.has("check") || trial.task().heapMebibytes() > 0;
            Result result = once ? runOnce(operation) : sample(operation, warmUp(operation));
            if (trial.contender().role() != Role.FLOOR) {
                expected.require(operation.outcome(Timed.returned));
            }
            return result;
        } finally {
            // The next trial needs the heap that this one's data takes.
            Timed.operation = () -> Checksum.NONE;
            operation.close();
        }
    }

    private Result runOnce(Operation operation) throws Exception {
        double time = time(operation);
        return new Result(trial.id(), time, time, time, 1, operation.bytesWritten());
    }

    private static double time(Operation operation) throws Exception {
        operation.reset();
        long start = System.nanoTime();
        Timed.returned = operation.run();
        return (System.nanoTime() - start) / 1e6;
    }

    /** Returns the time of the last run. */
    private double warmUp(Operation operation) throws Exception {
        // What the set-up made would otherwise be promoted, and what the last trial left collected, during the runs.
        System.gc();
        CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
        double total = 0;
        while (true) {
            long compiledBefore = jit.getTotalCompilationTime();
            double window = 0;
            double last;
            do {
                last = time(operation);
                window += last;
            } while (window < stretch * WARM_UP_WINDOW);
            total += window;
            boolean quiet = jit.getTotalCompilationTime() - compiledBefore < QUIET_SHARE * window;
            if ((quiet && !cold) || total >= stretch * LONGEST_WARM_UP) {
                cold = false;
                return last;
            }
        }
    }

    private Result sample(Operation operation, double estimate) throws Exception {
        // JMH finishes the run that it is in, so this is about three runs or more, unless they are very slow.
        double duration = stretch * Math.max(SHORTEST_MEASUREMENT, Math.min(2.5 * estimate, LONGEST_MEASUREMENT));
        ChainedOptionsBuilder jmh = jmh(duration);
        boolean async = options.values("profile").contains("async");
        options.values("profile").stream().filter(name -> !name.equals("async")).forEach(jmh::addProfiler);

        RunResult run;
        try (Affinity unused = Affinity.confineTo(trial.task().cores())) {
            Runner runner = new Runner(jmh.build());
            run = async ? profile(runner) : runner.runSingle();
        }
        run.getSecondaryResults().forEach((name, figure) -> {
            if (!name.matches("p\\d.*")) {
                System.out.println(
                        "  " + name + " " + (Double.isNaN(figure.getScore()) ? figure.extendedInfo() : figure));
            }
        });
        Statistics times = run.getPrimaryResult().getStatistics();
        return new Result(
                trial.id(),
                times.getPercentile(50),
                times.getMin(),
                times.getMax(),
                times.getN(),
                operation.bytesWritten());
    }

    private static ChainedOptionsBuilder jmh(double duration) {
        return new OptionsBuilder()
                .include(Timed.class.getName())
                .mode(Mode.SampleTime)
                .timeUnit(TimeUnit.MILLISECONDS)
                .forks(0)
                .warmupIterations(0)
                .measurementIterations(1)
                .measurementTime(TimeValue.milliseconds((long) duration))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    private RunResult profile(Runner runner) throws Exception {
        Path folder = Files.createDirectories(Path.of(System.getProperty("inlay.root"), "benchmarks/target/profiles"));
        Path stem = folder.resolve(trial.id().replace('/', '-'));
        AsyncProfiler profiler = AsyncProfiler.getInstance();
        profiler.execute("start,event=cpu,interval=1ms");
        RunResult run;
        try {
            run = runner.runSingle();
        } finally {
            profiler.stop();
        }
        profiler.execute("dump,file=" + stem + ".html");
        profiler.execute("dump,file=" + stem + ".collapsed");
        System.out.println(profiler.dumpFlat(30) + "Flame graph and stacks: " + stem + ".{html,collapsed}");
        return run;
    }
}
