package dev.inlay.reader.engine;

import dev.inlay.io.InputFile;
import dev.inlay.reader.source.SourceFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A scan's access to one file: opened by the first read, if there is any, and counting the bytes. */
final class CountedInput implements InputFile {
    private final SourceFile source;
    private final String name;
    private final AtomicLong bytes;
    private volatile @Nullable InputFile opened;

    CountedInput(SourceFile source, @Nullable InputFile opened, String name, AtomicLong bytes) {
        this.source = source;
        this.opened = opened;
        this.name = name;
        this.bytes = bytes;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long length() throws IOException {
        return file().length();
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int length) throws IOException {
        file().read(position, buffer, offset, length);
        bytes.addAndGet(length);
    }

    @Override
    public int requestCostInBytes() {
        try {
            return file().requestCostInBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isOpen() {
        return opened != null;
    }

    InputFile file() throws IOException {
        InputFile file = opened;
        return file != null ? file : open();
    }

    private synchronized InputFile open() throws IOException {
        InputFile file = opened;
        if (file == null) {
            file = source.open();
            opened = file;
        }
        return file;
    }

    @Override
    public void close() throws IOException {
        InputFile file = opened;
        if (file != null) {
            file.close();
        }
    }
}
