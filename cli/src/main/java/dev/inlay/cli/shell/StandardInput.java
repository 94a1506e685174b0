package dev.inlay.cli.shell;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** Standard input, read through a channel so that Ctrl-C can end a read that waits. It is never closed. */
final class StandardInput extends InputStream {
    private static final long SIGNAL_DELAY_MILLIS = 100;

    private final FileInputStream in = new FileInputStream(FileDescriptor.in);
    private final Cancellation cancellation;
    private boolean ended;

    StandardInput(Cancellation cancellation) {
        this.cancellation = cancellation;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = in.getChannel().read(ByteBuffer.wrap(buffer, offset, length));
        if (count < 0 && !ended) {
            // Ctrl-C also ends the program that feeds the pipe, and that news can come before the signal does.
            ended = true;
            cancellation.awaitCancel(SIGNAL_DELAY_MILLIS);
        }
        cancellation.check();
        return count;
    }
}
