package dev.inlay.cli.convert;

import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Progress;
import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.source.SourceFile;
import dev.inlay.dataset.DataFile;
import dev.inlay.io.InputFile;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One file to convert, or a stream that can be read only once. Gzip is undone whatever the name says. */
final class Input {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int START_BYTES = 1024;

    /** One request to an object store fetches this much. */
    private static final int REMOTE_BUFFER_BYTES = 8 << 20;

    private final String name;
    private final @Nullable SourceFile file;
    private final long size;
    private Map<String, @Nullable Object> folderValues = Map.of();
    private InputFormat format = InputFormat.CSV;

    /** A stream, unzipped. Its mark stays at its start until it is opened for good. */
    private InputStream stream = InputStream.nullInputStream();

    private @Nullable Progress progress;

    Input(String name, long size, SourceFile file) {
        this.name = name;
        this.size = size;
        this.file = file;
    }

    Input(DataFile file) {
        this(file.name(), file.size(), file::open);
        folderValues = file.partition();
    }

    Input(String name, InputStream once) throws IOException {
        this.name = name;
        this.size = Progress.UNKNOWN;
        this.file = null;
        stream = new BufferedInputStream(unzip(new Counted(once)), BUFFER_BYTES);
        stream.mark(Integer.MAX_VALUE);
    }

    static Progress progress(Shell shell, String task, List<Input> inputs) {
        long total = inputs.stream().mapToLong(input -> input.size).sum();
        return shell.progress(task, total, Progress.Unit.BYTES);
    }

    String name() {
        return name;
    }

    /** The value that a {@code column=value} folder above the file gives. */
    @Nullable
    Object folderValue(String column) {
        return folderValues.get(column);
    }

    boolean isStream() {
        return file == null;
    }

    InputFormat format() {
        return format;
    }

    /** Settles the format: the given one, or else the one that the first bytes and the name show. */
    Input withFormat(@Nullable InputFormat given, Charset encoding) throws IOException {
        if (given != null) {
            format = given;
            return this;
        }
        try (InputStream in = preview(null)) {
            format = InputFormat.of(name, in.readNBytes(START_BYTES), encoding);
        }
        return this;
    }

    /** Reads from the start. A stream keeps what is read in memory, for the next reader. */
    InputStream preview(@Nullable Progress bar) throws IOException {
        progress = bar;
        if (file != null) {
            InputFile opened = file.open();
            try {
                InputStream in = new Counted(new Sequential(opened));
                boolean remote = bar != null && opened.requestCostInBytes() > 0;
                return unzip(remote ? new BufferedInputStream(in, REMOTE_BUFFER_BYTES) : in);
            } catch (IOException | RuntimeException e) {
                opened.close();
                throw e;
            }
        }
        stream.reset();
        return new FilterInputStream(stream) {
            @Override
            public void close() {}
        };
    }

    /** Reads from the start; a stream for the last time. */
    InputStream open(Progress bar) throws IOException {
        InputStream in = preview(bar);
        stream.mark(0);
        return in;
    }

    private InputStream unzip(InputStream bytes) throws IOException {
        PushbackInputStream in = new PushbackInputStream(bytes, 2);
        byte[] magic = in.readNBytes(2);
        in.unread(magic);
        if (magic.length < 2 && name.endsWith(".gz")) {
            throw new CommandException(name + " cannot be unzipped: it is cut short");
        }
        return Arrays.equals(magic, new byte[] {0x1F, (byte) 0x8B}) ? new Gunzip(in, name) : in;
    }

    private final class Counted extends FilterInputStream {
        Counted(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = in.read(into, offset, length);
            if (progress != null) {
                progress.advance(Math.max(0, count));
            }
            return count;
        }

        /** Asking a pipe for this can fail, and nothing here needs to know. */
        @Override
        public int available() {
            return 0;
        }
    }

    private static final class Sequential extends InputStream {
        private final InputFile file;
        private final long size;
        private long position;

        Sequential(InputFile file) throws IOException {
            this.file = file;
            this.size = file.length();
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = (int) Math.min(length, size - position);
            if (count == 0) {
                return length == 0 ? 0 : -1;
            }
            file.read(position, into, offset, count);
            position += count;
            return count;
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
