package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.cli.shell.CommandException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;

/** Text of another encoding as UTF-8. */
final class Transcoder extends InputStream {
    private final Reader reader;
    private final Charset encoding;
    private final String file;
    private final CharBuffer chars = CharBuffer.allocate(8192);
    private final ByteBuffer bytes = ByteBuffer.allocate(3 * chars.capacity()).flip();
    private final CharsetEncoder encoder = UTF_8.newEncoder();
    private long line = 1;

    Transcoder(InputStream in, Charset encoding, String file) {
        this.reader = new InputStreamReader(in, encoding.newDecoder());
        this.encoding = encoding;
        this.file = file;
    }

    @Override
    public int read() throws IOException {
        return fill() ? bytes.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0 || !fill()) {
            return length == 0 ? 0 : -1;
        }
        int count = Math.min(length, bytes.remaining());
        bytes.get(into, offset, count);
        return count;
    }

    private boolean fill() throws IOException {
        try {
            while (!bytes.hasRemaining()) {
                boolean ended = reader.read(chars) < 0;
                var result = encoder.encode(chars.flip(), bytes.clear(), ended);
                if (result.isError()) {
                    result.throwException();
                }
                chars.compact();
                line += Ascii.countLines(bytes.array(), bytes.flip().limit());
                if (ended) {
                    encoder.reset();
                    return bytes.hasRemaining();
                }
            }
            return true;
        } catch (CharacterCodingException e) {
            throw new CommandException(
                    file + " has bytes that are not " + encoding + ", in line " + line
                            + " or soon after; check --encoding",
                    e);
        }
    }
}
