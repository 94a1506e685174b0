package dev.inlay.cli.shell;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Standard output, which remembers whether a write failed because nobody reads any more. It is never closed. */
final class StandardOutput extends OutputStream {
    private final OutputStream out;
    private volatile boolean closedPipe;

    StandardOutput(OutputStream out) {
        this.out = out;
    }

    boolean isClosedPipe() {
        return closedPipe;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            closedPipe = Objects.equals(e.getMessage(), closedPipeMessage());
            throw new IOException("Cannot write to standard output: " + e.getMessage(), e);
        }
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }

    /** Only its message tells a closed pipe from a full disk, and the system translates that, so we ask for one. */
    private static @Nullable String closedPipeMessage() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (Pipe.SinkChannel sink = pipe.sink()) {
            sink.write(ByteBuffer.allocate(1));
            return null;
        } catch (IOException e) {
            return e.getMessage();
        }
    }
}
