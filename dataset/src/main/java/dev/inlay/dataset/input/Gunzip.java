package dev.inlay.dataset.input;

import dev.inlay.CorruptFileException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.PushbackInputStream;

/** Undoes gzip for a source of any format, and names the file in a failure. */
public final class Gunzip {
    private static final int BUFFER_BYTES = 64 << 10;

    private final Decompressor decompressor;

    /**
     * Reads all members of a gzip stream. The source's module brings one, because the JDK's own class ends without a word
     * where a pipe pauses between two members, or the next one is damaged.
     */
    public interface Decompressor {
        /** The bytes inside {@code zipped}. Closing the result closes that stream. */
        InputStream open(InputStream zipped) throws IOException;
    }

    public Gunzip(Decompressor decompressor) {
        this.decompressor = decompressor;
    }

    /**
     * Undoes gzip if the first bytes show it, whatever the file's name says. Damage is a {@link CorruptFileException},
     * here or in a later read.
     */
    public InputStream ifZipped(InputStream bytes, String file) throws IOException {
        PushbackInputStream in = new PushbackInputStream(bytes, 2);
        byte[] magic = in.readNBytes(2);
        in.unread(magic);
        if (magic.length < 2 && file.endsWith(".gz")) {
            throw damaged(file, new EOFException());
        } else if (magic.length < 2 || magic[0] != 0x1F || magic[1] != (byte) 0x8B) {
            return in;
        }
        try {
            return new Unzipped(decompressor.open(new BufferedInputStream(in, BUFFER_BYTES)), file);
        } catch (IOException e) {
            throw damaged(file, e);
        }
    }

    private static CorruptFileException damaged(String file, IOException e) throws InterruptedIOException {
        if (e instanceof InterruptedIOException interrupted) {
            throw interrupted;
        }
        String problem = e instanceof EOFException ? "it is cut short" : e.getMessage();
        return new CorruptFileException(file + " cannot be unzipped: " + problem, e);
    }

    private static final class Unzipped extends InputStream {
        private final InputStream in;
        private final String file;

        Unzipped(InputStream in, String file) {
            this.in = in;
            this.file = file;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            try {
                return in.read(into, offset, length);
            } catch (IOException e) {
                throw damaged(file, e);
            }
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
