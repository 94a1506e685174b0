package dev.inlay.text;

import dev.inlay.CorruptFileException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.PushbackInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/**
 * Reads all members of a gzip file, and names the file in a failure. The JDK's own class ends without a word where a
 * pipe pauses between two members, or the next one is damaged.
 */
final class Gunzip extends ProxyInputStream {
    private final String file;

    private Gunzip(InputStream zipped, String file) throws IOException {
        super(zipped);
        this.file = file;
        try {
            in = GzipCompressorInputStream.builder()
                    .setInputStream(new BufferedInputStream(zipped, 64 << 10))
                    .setDecompressConcatenated(true)
                    .get();
        } catch (IOException e) {
            handleIOException(e);
        }
    }

    /** Undoes gzip if the first bytes show it, whatever the file's name says. */
    static InputStream ifZipped(InputStream bytes, String file) throws IOException {
        PushbackInputStream in = new PushbackInputStream(bytes, 2);
        byte[] magic = in.readNBytes(2);
        in.unread(magic);
        if (magic.length < 2 && file.endsWith(".gz")) {
            throw new CorruptFileException(file + " cannot be unzipped: it is cut short");
        }
        return magic.length == 2 && magic[0] == 0x1F && magic[1] == (byte) 0x8B ? new Gunzip(in, file) : in;
    }

    @Override
    protected void handleIOException(IOException e) throws IOException {
        if (e instanceof InterruptedIOException) {
            throw e;
        }
        String problem = e instanceof EOFException ? "it is cut short" : e.getMessage();
        throw new CorruptFileException(file + " cannot be unzipped: " + problem, e);
    }
}
