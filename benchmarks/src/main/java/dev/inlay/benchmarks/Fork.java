package dev.inlay.benchmarks;

import dev.inlay.benchmarks.cases.Contender.Role;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The JVM for {@code first} and the trials that share its {@link Trial#forkKey() key}. */
record Fork(Trial first, Options options) {
    /** The fork's side: measures its trials in turn. A failed one reports no result. */
    public static void main(String[] arguments) throws Exception {
        Options options = new Options(List.of(arguments).subList(1, arguments.length));
        if (!options.has("check")) {
            Measurement.rehearse();
        }
        for (Trial trial : Trial.selected(options)) {
            if (trial.forkKey().equals(arguments[0])) {
                try {
                    System.out.println(new Measurement(trial, options).run().toLine());
                } catch (Exception e) {
                    System.err.println(trial.id() + " failed:");
                    e.printStackTrace(System.err);
                }
            }
        }
        // Peers leave threads behind that are not daemons.
        System.exit(0);
    }

    void run(Consumer<Result> results) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command()).redirectErrorStream(true);
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        Process process = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        try (BufferedReader output = process.inputReader()) {
            output.lines()
                    .filter(line -> !line.startsWith("WARNING: Using incubator modules"))
                    .forEach(line -> Result.fromLine(line).ifPresentOrElse(results, () -> System.err.println(line)));
        }
        process.waitFor();
    }

    private List<String> command() {
        Role role = first.contender().role();
        boolean jdk17 = role.runsInlay() && options.has("jdk17");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty(jdk17 ? "inlay.bench.jdk17" : "java.home"), "bin", "java")
                .toString());
        // Every pool, the collector's included, sizes itself by this count.
        command.add("-XX:ActiveProcessorCount=" + first.task().cores());
        if (options.values("jvm").stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
            command.add("-XX:+UseParallelGC");
        }
        int heap = first.task().heapMebibytes();
        command.addAll(
                heap > 0
                        ? List.of("-Xmx" + heap + "m")
                        : List.of("-Xms1g", "-Xmn512m", "-Xmx4g", "-XX:+AlwaysPreTouch"));
        if (!(role.runsInlay() && options.has("no-vector"))) {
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
        command.addAll(options.values("jvm"));
        command.add("-cp");
        command.add(System.getProperty(
                job.equals("spark")
                        ? "inlay.bench.spark.path"
                        : role == Role.JDK25_PEER ? "inlay.bench.jdk25.path" : "java.class.path"));
        command.add(Fork.class.getName());
        command.add(first.forkKey());
        command.addAll(options.arguments());
        return command;
    }
}
