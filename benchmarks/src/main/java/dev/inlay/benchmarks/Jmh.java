package dev.inlay.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import one.profiler.AsyncProfiler;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** Runs {@link Timed} in this JVM. */
final class Jmh {
    private static final int PROFILED_MILLISECONDS = 2000;

    private Jmh() {}

    /** The milliseconds of each run. JMH finishes the run that it is in, so there is at least one. */
    static Statistics time(double milliseconds) throws RunnerException {
        return new Runner(options(milliseconds).build())
                .runSingle()
                .getPrimaryResult()
                .getStatistics();
    }

    /** Prints what the profilers find in runs of their own: {@code async}, or any inside JMH. */
    static void profile(String id, List<String> profilers, int stretch) throws Exception {
        ChainedOptionsBuilder options = options(stretch * PROFILED_MILLISECONDS);
        profilers.stream().filter(name -> !name.equals("async")).forEach(options::addProfiler);
        Runner runner = new Runner(options.build());
        RunResult run = profilers.contains("async") ? sampleStacks(id, runner) : runner.runSingle();
        run.getSecondaryResults().forEach((name, figure) -> {
            if (!name.matches("p\\d.*")) {
                System.out.println(
                        "  " + name + " " + (Double.isNaN(figure.getScore()) ? figure.extendedInfo() : figure));
            }
        });
    }

    private static ChainedOptionsBuilder options(double milliseconds) {
        return new OptionsBuilder()
                .include(Timed.class.getName())
                .mode(Mode.SampleTime)
                .timeUnit(TimeUnit.MILLISECONDS)
                .forks(0)
                .warmupIterations(0)
                .measurementIterations(1)
                .measurementTime(TimeValue.milliseconds((long) milliseconds))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    private static RunResult sampleStacks(String id, Runner runner) throws Exception {
        Path folder = Files.createDirectories(Path.of(System.getProperty("inlay.root"), "benchmarks/target/profiles"));
        Path stem = folder.resolve(id.replace('/', '-'));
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
