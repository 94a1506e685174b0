package dev.inlay.test.faults;

import dev.inlay.test.records.Jdk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a class of these tests in a JVM of its own, with that JVM's default collector. */
final class Fork {
    private Fork() {}

    /** Returns what the program printed, once it has succeeded and its JVM has ended by itself. */
    static String run(Path folder, int heapMiB, Class<?> program, Object... arguments)
            throws IOException, InterruptedException {
        return run(folder, List.of("-Xmx" + heapMiB + "m"), program, arguments);
    }

    static String run(Path folder, List<String> options, Class<?> program, Object... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), program.getName()));
        for (Object argument : arguments) {
            command.add(argument.toString());
        }
        return Jdk.java(folder.resolve("work"), command).strip();
    }
}
