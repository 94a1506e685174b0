package dev.inlay.cli.convert;

import dev.inlay.cli.shell.CommandException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/**
 * Reads all members of a gzip file. The JDK's own class ends without a word where a pipe pauses between two members, or
 * the next one is damaged.
 */
final class Gunzip extends FilterInputStream {
    private final String file;

    Gunzip(InputStream zipped, String file) throws IOException {
        super(zipped);
        this.file = file;
        try {
            in = GzipCompressorInputStream.builder()
                    .setInputStream(new BufferedInputStream(zipped, 64 << 10))
                    .setDecompressConcatenated(true)
                    .get();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try {
            return in.read(into, offset, length);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private CommandException failure(IOException cause) {
        String problem = cause instanceof EOFException ? "it is cut short" : cause.getMessage();
        return new CommandException(file + " cannot be unzipped: " + problem, cause);
    }
}
