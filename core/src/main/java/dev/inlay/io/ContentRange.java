package dev.inlay.io;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What an HTTP answer says that it holds: the bytes from {@code start} up to {@code end} of a file's {@code total}. */
public record ContentRange(long start, long end, long total) {
    private static final Pattern HEADER = Pattern.compile("(?i)bytes (\\d{1,18})-(\\d{1,18})/(\\d{1,18})");

    /** The value of the {@code Range} header that asks for these bytes. */
    public static String request(long position, int length) {
        return "bytes=" + position + "-" + (position + length - 1);
    }

    /**
     * Reads an answer's headers. One with status 200 holds the whole file, whatever was asked for.
     *
     * @param contentLength negative if the answer states none
     */
    public static ContentRange of(String file, int status, @Nullable String header, long contentLength)
            throws FileSystemException {
        Matcher stated = HEADER.matcher(String.valueOf(header));
        if (status == 206 && stated.matches()) {
            long start = Long.parseLong(stated.group(1));
            long end = Long.parseLong(stated.group(2)) + 1;
            long total = Long.parseLong(stated.group(3));
            if (start < end && end <= total) {
                return new ContentRange(start, end, total);
            }
        }
        if (status == 200 ? contentLength >= 0 : contentLength == 0 && !stated.matches()) {
            return new ContentRange(0, contentLength, contentLength);
        }
        throw new FileSystemException(
                file, null, "the server answered a ranged read with status " + status + " and Content-Range " + header);
    }

    /**
     * Reads the answer's body, which must be exactly the {@code length} bytes at {@code position}.
     *
     * @throws TransientException if the body breaks off, or is longer than announced
     */
    public void read(String file, InputStream body, long position, byte[] buffer, int offset, int length)
            throws IOException {
        if (start != position || end != position + length) {
            throw new FileSystemException(
                    file,
                    null,
                    "asked for bytes " + position + " to " + (position + length) + " but the server sent " + start
                            + " to " + end);
        }
        try {
            if (body.readNBytes(buffer, offset, length) == length && body.read() < 0) {
                return;
            }
        } catch (IOException broken) {
            throw (IOException)
                    new TransientException("the answer was cut short: " + broken.getMessage()).initCause(broken);
        }
        throw new TransientException("the answer did not hold the " + length + " bytes that it announced");
    }
}
