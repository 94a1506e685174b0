package dev.inlay.benchmarks;

import dev.inlay.benchmarks.Worker.Step;
import dev.inlay.benchmarks.cases.Contender.Role;
import dev.inlay.benchmarks.cases.Measure;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One contender's JVM, which runs a {@link Worker}. It starts when first needed, and anew after a failure. */
final class Fork {
    private static final String NATIVE_CODECS = ".*(zstd-jni|snappy-java|lz4-java)-.*\\.jar";

    private final Options options;
    private @Nullable Process process;

    Fork(Options options) {
        this.options = options;
    }

    /** Returns the trial's result after a step, or nothing if it failed. */
    Optional<Result> take(Step step, Trial trial) throws IOException, InterruptedException {
        if (process == null) {
            ProcessBuilder builder = new ProcessBuilder(command(trial)).redirectErrorStream(true);
            builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
            process = builder.start();
            Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        }
        process.outputWriter().append(step + " " + trial.id() + "\n").flush();
        BufferedReader output = process.inputReader();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.startsWith(Worker.ANSWER)) {
                return Optional.of(
                        Result.of(List.of(line.substring(Worker.ANSWER.length()).split("\t", -1))));
            } else if (!line.startsWith("WARNING: Using incubator modules")) {
                System.err.println(line);
            }
        }
        System.err.println(trial.id() + " failed");
        stop();
        return Optional.empty();
    }

    void stop() throws IOException, InterruptedException {
        if (process != null) {
            process.getOutputStream().close();
            process.inputReader().lines().forEach(System.err::println);
            process.waitFor();
            process = null;
        }
    }

    private List<String> command(Trial first) {
        Variant variant = first.variant();
        boolean jdk17 = variant.has(Variant.JDK17);
        List<String> extra = Stream.concat(options.values("jvm").stream(), variant.jvmOptions().stream())
                .toList();
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty(jdk17 ? "inlay.bench.jdk17" : "java.home"), "bin", "java")
                .toString());
        // Every pool, the collector's included, sizes itself by this count.
        command.add("-XX:ActiveProcessorCount=" + first.task().cores());
        // A share of CPU time needs no more real cores than two.
        int cores = first.task().measure() == Measure.SHARE ? 2 : first.task().cores();
        command.add("-D" + Worker.CORES + "=" + cores);
        if (extra.stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
            command.add("-XX:+UseParallelGC");
        }
        command.addAll(List.of("-XX:-UseDynamicNumberOfCompilerThreads", "-Djmh.ignoreLock=true"));
        int heap = first.task().heapMebibytes();
        command.addAll(
                heap > 0
                        ? List.of("-Xmx" + heap + "m")
                        : List.of("-Xms1g", "-Xmn512m", "-Xmx4g", "-XX:+AlwaysPreTouch"));
        if (!variant.has(Variant.NO_VECTOR)) {
            command.add("--add-modules=jdk.incubator.vector");
        }
        if (!jdk17) {
            command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"));
        }
        if (options.has("profile")) {
            command.addAll(List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"));
        }
        for (String property : List.of("inlay.root", "inlay.bench.data")) {
            command.add("-D" + property + "=" + System.getProperty(property));
        }
        String job = first.task().job();
        if (job.equals("arrow") || job.equals("spark")) {
            // Both libraries reach into the JDK.
            for (String opened : List.of("java.lang.invoke", "java.nio", "sun.nio.ch", "sun.util.calendar")) {
                command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED");
            }
        }
        command.addAll(extra);
        command.addAll(List.of("-cp", classPath(first), Worker.class.getName()));
        command.addAll(options.arguments());
        return command;
    }

    private static String classPath(Trial first) {
        String path = System.getProperty(
                first.task().job().equals("spark")
                        ? "inlay.bench.spark.path"
                        : first.contender().role() == Role.JDK25_PEER ? "inlay.bench.jdk25.path" : "java.class.path");
        return Stream.of(path.split(File.pathSeparator, -1))
                .filter(entry -> !(first.variant().has(Variant.NO_NATIVE) && entry.matches(NATIVE_CODECS)))
                .collect(Collectors.joining(File.pathSeparator));
    }
}
