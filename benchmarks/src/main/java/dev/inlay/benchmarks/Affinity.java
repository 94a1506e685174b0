package dev.inlay.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Confines the threads of this process, native ones and those yet to start too, to some cores until closed. The JIT's
 * stay free, so that compiling does not take the one core that is measured.
 */
final class Affinity implements AutoCloseable {
    private static final Path STATUS = Path.of("/proc/self/status");
    private static final String ALLOWED = "Cpus_allowed_list:";

    /** {@code taskset} fails when a thread ends while it goes through them. */
    private static final int ATTEMPTS = 10;

    private final List<Integer> allowed;

    private Affinity(List<Integer> allowed) {
        this.allowed = allowed;
    }

    /** Only Linux has {@code taskset}; elsewhere the contenders' thread counts are the only limit. */
    static boolean isSupported() {
        return Files.exists(STATUS);
    }

    static Affinity confineTo(int cores) throws IOException {
        if (!isSupported()) {
            return new Affinity(List.of());
        }
        List<Integer> allowed = allowedCores();
        if (allowed.size() < cores) {
            throw new IOException("The case needs " + cores + " cores, but this process may use only " + allowed);
        }
        if (allowed.size() > cores) {
            setAll(allowed.subList(0, cores));
            for (String thread : compilerThreads()) {
                set(allowed, "-cp", thread);
            }
        }
        return new Affinity(allowed);
    }

    @Override
    public void close() throws IOException {
        if (!allowed.isEmpty()) {
            setAll(allowed);
        }
    }

    private static List<Integer> allowedCores() throws IOException {
        List<Integer> cores = new ArrayList<>();
        for (String line : Files.readAllLines(STATUS)) {
            if (line.startsWith(ALLOWED)) {
                for (String range : line.substring(ALLOWED.length()).strip().split(",", -1)) {
                    String[] ends = range.split("-", -1);
                    for (int i = Integer.parseInt(ends[0]); i <= Integer.parseInt(ends[ends.length - 1]); i++) {
                        cores.add(i);
                    }
                }
            }
        }
        return cores;
    }

    /** These last as long as the JVM, if it has no dynamic number of them. */
    private static List<String> compilerThreads() throws IOException {
        List<String> threads = new ArrayList<>();
        try (DirectoryStream<Path> tasks = Files.newDirectoryStream(STATUS.resolveSibling("task"))) {
            for (Path task : tasks) {
                try {
                    if (Files.readString(task.resolve("comm")).contains(" CompilerThre")) {
                        threads.add(task.getFileName().toString());
                    }
                } catch (IOException ended) {
                    // A thread that is gone was none of them.
                }
            }
        }
        return threads;
    }

    private static void setAll(List<Integer> cores) throws IOException {
        set(cores, "-acp", Long.toString(ProcessHandle.current().pid()));
    }

    private static void set(List<Integer> cores, String flags, String id) throws IOException {
        String list = cores.stream().map(String::valueOf).collect(Collectors.joining(","));
        String error = "";
        for (int i = 0; i < ATTEMPTS; i++) {
            Process taskset = new ProcessBuilder("taskset", flags, list, id)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            error = new String(taskset.getErrorStream().readAllBytes(), UTF_8);
            if (taskset.onExit().join().exitValue() == 0) {
                return;
            }
        }
        throw new IOException("Cannot confine the process to cores " + list + ": " + error);
    }
}
