package dev.inlay.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Confines every thread of this process, native ones and those yet to start too, to some cores until closed. */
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
        set(allowed.subList(0, cores));
        return new Affinity(allowed);
    }

    @Override
    public void close() throws IOException {
        if (!allowed.isEmpty()) {
            set(allowed);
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

    private static void set(List<Integer> cores) throws IOException {
        String list = cores.stream().map(String::valueOf).collect(Collectors.joining(","));
        String pid = Long.toString(ProcessHandle.current().pid());
        String error = "";
        for (int i = 0; i < ATTEMPTS; i++) {
            Process taskset = new ProcessBuilder("taskset", "--all-tasks", "--cpu-list", "--pid", list, pid)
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
