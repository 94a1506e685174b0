package dev.inlay.io;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Only absolute reads touch the buffer, so threads can share it. */
record MemoryInputFile(String name, ByteBuffer bytes) implements InputFile {
    @Override
    public long length() {
        return bytes.limit();
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int length) throws IOException {
        Ranges.checkRead(name, length(), position, buffer, offset, length);
        bytes.get((int) position, buffer, offset, length);
    }
}
