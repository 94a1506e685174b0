package dev.inlay.cli;

import static dev.inlay.cli.Run.inlay;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
    @Test
    void printsItsVersion() {
        assertThat(inlay("--version").succeeded()).matches("inlay \\d+\\.\\d+\\.\\d+\\S*\n");
    }

    @Test
    void everyHelpHasAnExample() {
        assertThat(inlay("--help").succeeded()).contains("Examples:");
        for (String name : Commands.all().getSubcommands().keySet()) {
            assertThat(inlay(name, "--help").succeeded()).contains("Usage: inlay " + name, "Example");
        }
    }

    @Test
    void wrongUsageExitsWithTwoAndSuggests() {
        assertThat(inlay().misused()).contains("Name a command");
        assertThat(inlay("completoin").misused()).contains("Did you mean", "inlay completion");
    }

    @Test
    void helpIsACommandToo() {
        assertThat(inlay("help", "cat").succeeded())
                .isEqualTo(inlay("cat", "--help").succeeded());
        assertThat(inlay("help").succeeded()).isEqualTo(inlay("--help").succeeded());
    }

    @Test
    void completesEveryCommand() {
        assertThat(inlay("completion").succeeded())
                .contains(Commands.all().getSubcommands().keySet())
                .contains("complete -F", "-o default")
                .doesNotContain("+o default");
    }

    @Test
    void aClosedPipeEndsQuietly() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
            assertThat(helpInto(out)).isEqualTo(new Run(0, "", ""));
        }
    }

    @Test
    void aFullDiskIsAFailure() {
        OutputStream full = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException("No space left on device");
            }
        };
        assertThat(helpInto(full).failed()).contains("standard output", "No space left");
    }

    @Test
    void runningOutOfMemoryIsOneLine() {
        OutputStream greedy = new OutputStream() {
            @Override
            public void write(int b) {}

            @Override
            public void flush() throws IOException {
                throw new IOException(new OutOfMemoryError());
            }
        };
        assertThat(helpInto(greedy).failed()).contains("Out of memory", "-Xmx");
    }

    @Test
    void refusesArgumentsThatTheLocaleGarbled() {
        String[] args = {"cat", "caf\uFFFD\uFFFD"};
        assertThatThrownBy(() -> Main.rejectGarbled(args, "ANSI_X3.4-1968"))
                .hasMessageContainingAll("Argument 2", "LC_ALL=C.UTF-8");
        Main.rejectGarbled(args, "UTF-8");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aSignalLeavesNoPartialFile(@TempDir Path folder) throws Exception {
        Process demo = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "demo",
                        folder.resolve("orders.parquet").toString(),
                        "--rows=1000000000")
                .start();
        while (demo.isAlive() && folder.toFile().list().length == 0) {
            Thread.sleep(10);
        }
        demo.destroy();
        assertThat(demo.waitFor()).isEqualTo(128 + 15);
        assertThat(folder).isEmptyDirectory();
    }

    private static Run helpInto(OutputStream out) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exitCode = Main.run(new String[] {"--help"}, InputStream.nullInputStream(), out, err);
        return new Run(exitCode, "", err.toString(UTF_8));
    }
}
