package dev.inlay.test.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;

/** Compiles and runs users' programs with the JDK that runs the tests. */
public final class Jdk {
    private Jdk() {}

    public static void javac(List<String> options, List<Path> sources) {
        List<String> arguments = new ArrayList<>(List.of("-encoding", "UTF-8", "-proc:none"));
        arguments.addAll(options);
        sources.forEach(source -> arguments.add(source.toString()));
        StringWriter messages = new StringWriter();
        PrintWriter out = new PrintWriter(messages);
        int status = ToolProvider.findFirst("javac").orElseThrow().run(out, out, arguments.toArray(String[]::new));
        assertThat(status).withFailMessage(messages::toString).isZero();
    }

    /** Runs a program in {@code folder}, and returns its standard output once it has succeeded. */
    public static String java(Path folder, List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(arguments);
        Path output = folder.resolveSibling("stdout");
        Path errors = folder.resolveSibling("stderr");
        Process process = new ProcessBuilder(command)
                .directory(Files.createDirectories(folder).toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES))
                    .as("the program ended")
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        assertThat(process.exitValue())
                .withFailMessage("%s", new String(Files.readAllBytes(errors), UTF_8))
                .isZero();
        return new String(Files.readAllBytes(output), UTF_8);
    }
}
