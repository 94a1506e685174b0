package dev.inlay.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

class CancellationTest {
    private final Cancellation cancellation = new Cancellation();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @Test
    void aCancelledCommandUnwindsSilentlyAndCommitsNothing() throws InterruptedException {
        List<String> events = new ArrayList<>();
        Thread signal = new Thread(cancellation::cancel);
        try (Shell shell = shell(Shell.Screen.NONE)) {
            cancellation.atEnd(() -> events.add("cleaned"));
            signal.start();
            cancellation.awaitCancel(60_000);
            assertThatThrownBy(() -> shell.progress("x", 1, Progress.Unit.ROWS).advance(1))
                    .isInstanceOf(CancellationException.class);
            assertThatThrownBy(() -> cancellation.publish(() -> events.add("committed")))
                    .isInstanceOf(CancellationException.class);
            assertThat(shell.report(new CancellationException())).isTrue();
        } finally {
            Thread.interrupted();
        }
        signal.join();
        assertThat(events).containsExactly("cleaned");
        assertThat(err.size()).isZero();
    }

    @Test
    void aCommandThatWaitsIsInterrupted() throws InterruptedException {
        Thread signal = new Thread(cancellation::cancel);
        signal.start();
        assertThatThrownBy(() -> Thread.sleep(60_000)).isInstanceOf(InterruptedException.class);
        cancellation.finish();
        signal.join();
    }

    @Test
    void cleanupsRunLastFirstEvenIfOneFails() {
        List<String> events = new ArrayList<>();
        cancellation.atEnd(() -> events.add("folder"));
        cancellation.atEnd(() -> {
            events.add("file");
            throw new IOException();
        });
        cancellation.finish();
        assertThat(events).containsExactly("file", "folder");
    }

    @Test
    void longWorkDrawsABarOnATerminalAloneAndErasesIt() throws InterruptedException {
        Progress piped = shell(Shell.Screen.NONE).progress("Piped", 10, Progress.Unit.FILES);
        Progress watched = shell(Shell.Screen.ERRORS).progress("Watched", 10, Progress.Unit.FILES);
        while (!err.toString(UTF_8).contains("Watched")) {
            piped.advance(0);
            watched.advance(0);
            Thread.sleep(20);
        }
        piped.close();
        watched.close();
        assertThat(err.toString(UTF_8)).doesNotContain("Piped").endsWith("\r\033[K");
    }

    private Shell shell(Shell.Screen screen) {
        return new Shell(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, screen, cancellation);
    }
}
