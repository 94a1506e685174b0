package dev.inlay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** The outcome of a command line that ran in this process. */
public record Run(int exitCode, String out, String err) {
    public static Run inlay(Object... args) {
        return withInput(new byte[0], args);
    }

    public static Run withInput(byte[] input, Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        String[] words = Arrays.stream(args).map(Object::toString).toArray(String[]::new);
        int exitCode = Main.run(words, new ByteArrayInputStream(input), out, err);
        return new Run(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Asserts success, and returns standard output. */
    public String succeeded() {
        assertThat(exitCode).as(err).isZero();
        return out;
    }

    /** Asserts exit code 1 and a message of one line about a foreseen failure, and returns that. */
    public String failed() {
        assertThat(exitCode).as(err).isOne();
        assertThat(err).hasLineCount(1).startsWith("inlay: ").doesNotStartWith("inlay: Unexpected");
        return err.strip();
    }

    /** Asserts exit code 2, and returns the message. */
    public String misused() {
        assertThat(exitCode).as(err).isEqualTo(2);
        return err;
    }
}
