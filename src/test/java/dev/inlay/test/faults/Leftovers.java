package dev.inlay.test.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What a job may leave behind in this process. */
final class Leftovers {
    private Leftovers() {}

    /** Fails unless every other thread leaves Inlay's code, and those that Inlay started are daemons. */
    static void assertNoThread() throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        while (!busyThreads().isEmpty() && System.nanoTime() < deadline) {
            Thread.sleep(5);
        }
        assertThat(busyThreads()).isEmpty();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("inlay") && !thread.isDaemon());
    }

    private static List<String> busyThreads() {
        List<String> busy = new ArrayList<>();
        Thread.getAllStackTraces().forEach((thread, frames) -> {
            if (Arrays.stream(frames).anyMatch(frame -> frame.getClassName().matches("dev\\.inlay\\.(?!test).*"))) {
                busy.add(thread.getName() + " at " + Arrays.toString(frames));
            }
        });
        return busy;
    }

    /** Fails if a file below the folder is open, even a deleted one. Only Linux tells. */
    static void assertNoHandle(Path folder) throws IOException {
        Path handles = Path.of("/proc/self/fd");
        if (Files.isDirectory(handles)) {
            Path real = folder.toRealPath();
            try (Stream<Path> all = Files.list(handles)) {
                assertThat(all.map(Leftovers::target).filter(file -> file.startsWith(real)))
                        .isEmpty();
            }
        }
    }

    private static Path target(Path handle) {
        try {
            return Files.readSymbolicLink(handle);
        } catch (IOException closedMeanwhile) {
            return handle;
        }
    }

    /** The files below a folder, hidden ones too. */
    static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
