package dev.inlay.io;

import java.io.IOException;
import java.io.OutputStream;

final class StreamOutputFile extends AbstractOutputFile {
    private final OutputStream stream;

    StreamOutputFile(OutputStream stream) {
        super("<stream>");
        this.stream = stream;
    }

    /** A servlet's stream, among others, works only on the thread of its request. */
    @Override
    public boolean allowsOtherThreads() {
        return false;
    }

    @Override
    protected void append(byte[] bytes, int offset, int length) throws IOException {
        stream.write(bytes, offset, length);
    }

    @Override
    protected void publish() throws IOException {
        stream.flush();
    }

    @Override
    protected void discard() {
        // What a stream has taken cannot be taken back.
    }
}
