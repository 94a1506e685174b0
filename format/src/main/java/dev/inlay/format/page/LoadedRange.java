package dev.inlay.format.page;

import dev.inlay.io.InputFile;
import java.io.IOException;

/** A file of which one range has been read already. */
@SuppressWarnings("ArrayRecordComponent")
public record LoadedRange(InputFile file, long start, byte[] bytes) implements InputFile {
    public static LoadedRange read(InputFile file, long start, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.read(start, bytes, 0, length);
        return new LoadedRange(file, start, bytes);
    }

    boolean holds(long position, int length) {
        return position >= start && position + length <= start + bytes.length;
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public long length() throws IOException {
        return file.length();
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int length) throws IOException {
        if (holds(position, length)) {
            System.arraycopy(bytes, (int) (position - start), buffer, offset, length);
        } else {
            file.read(position, buffer, offset, length);
        }
    }
}
