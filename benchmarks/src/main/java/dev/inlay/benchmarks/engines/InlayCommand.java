package dev.inlay.benchmarks.engines;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code bin/inlay} as a child process, on this JVM's JDK and processors and in a 512 MiB heap. */
public final class InlayCommand {
    private InlayCommand() {}

    /** Builds the command if it is stale, so that no timed run does. */
    public static void prepare() throws IOException, InterruptedException {
        run(Redirect.DISCARD, "--version");
    }

    public static void run(Redirect output, Object... arguments) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>();
        words.add(Path.of(System.getProperty("inlay.root"), "bin", "inlay").toString());
        for (Object argument : arguments) {
            words.add(argument.toString());
        }
        ProcessBuilder command = new ProcessBuilder(words).redirectOutput(output);
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        command.environment()
                .put(
                        "JAVA_OPTS",
                        "-Xmx512m -XX:ActiveProcessorCount="
                                + Runtime.getRuntime().availableProcessors());
        await(command);
    }

    /** Runs any process, and throws unless it succeeds. */
    public static void await(ProcessBuilder command) throws IOException, InterruptedException {
        int exitCode = command.redirectError(Redirect.INHERIT).start().waitFor();
        if (exitCode != 0) {
            throw new IOException(command.command() + " ended with exit code " + exitCode);
        }
    }
}
