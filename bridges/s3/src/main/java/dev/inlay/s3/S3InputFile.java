package dev.inlay.s3;

import dev.inlay.io.FileChangedException;
import dev.inlay.io.InputFile;
import dev.inlay.io.Ranges;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** Ranged reads of one version of an object. Its last bytes, where a footer is, are fetched once and kept. */
final class S3InputFile implements InputFile {
    /** One connection delivers about this much in the time that S3 takes to start answering. */
    static final int REQUEST_COST = 1 << 20;

    /** As much as the footer's reader asks for at first. It usually holds the page indexes too. */
    static final int TAIL = REQUEST_COST;

    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-(\\d{1,18})/(\\d{1,18})");

    /** What an answer says that it holds: {@code start} up to {@code end} of an object's {@code total} bytes. */
    private record Span(long start, long end, long total) {}

    private interface BodyReader<T> {
        T read(ResponseInputStream<GetObjectResponse> body) throws IOException;
    }

    private final S3Key object;
    private final String name;
    private final long size;
    private final String eTag;
    private volatile byte @Nullable [] tail;

    S3InputFile(S3Key object, long size, String eTag) {
        this.object = object;
        this.name = object.name();
        this.size = size;
        this.eTag = eTag;
    }

    /** One request yields the length, the ETag and the tail. */
    static S3InputFile open(S3Key object) throws IOException {
        try {
            return object.send(() -> get(object, "bytes=-" + TAIL, null, body -> {
                long total = span(object, body.response()).total();
                S3InputFile file = new S3InputFile(
                        object, total, object.tag(body.response().eTag()));
                byte[] bytes = new byte[(int) Math.min(TAIL, total)];
                file.tail = file.fill(body, total - bytes.length, bytes, 0, bytes.length);
                return file;
            }));
        } catch (IOException e) {
            // An empty object has no range to give.
            Storage.Entry empty = Requests.status(e) == 416 ? object.find("").orElse(null) : null;
            if (empty != null) {
                return new S3InputFile(object, empty.size(), empty.version());
            }
            throw Requests.status(e) == 404 ? new NoSuchFileException(object.name(), null, "no such object") : e;
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long length() {
        return size;
    }

    @Override
    public int requestCostInBytes() {
        return REQUEST_COST;
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int length) throws IOException {
        Ranges.checkRead(name, size, position, buffer, offset, length);
        if (length == 0) {
            return;
        }
        long tailStart = Math.max(0, size - TAIL);
        byte[] kept = position >= tailStart ? loadTail(tailStart) : tail;
        int remote = kept == null ? length : (int) Math.max(0, Math.min(length, tailStart - position));
        if (remote > 0) {
            fetch(position, buffer, offset, remote);
        }
        if (kept != null && remote < length) {
            System.arraycopy(kept, (int) (position + remote - tailStart), buffer, offset + remote, length - remote);
        }
    }

    private synchronized byte[] loadTail(long start) throws IOException {
        byte[] bytes = tail;
        if (bytes == null) {
            bytes = new byte[(int) (size - start)];
            fetch(start, bytes, 0, bytes.length);
            tail = bytes;
        }
        return bytes;
    }

    private void fetch(long position, byte[] buffer, int offset, int length) throws IOException {
        String range = "bytes=" + position + "-" + (position + length - 1);
        try {
            object.send(() -> get(object, range, eTag, body -> fill(body, position, buffer, offset, length)));
        } catch (IOException e) {
            int status = Requests.status(e);
            throw status == 404 || status == 412 || status == 416 ? new FileChangedException(name) : e;
        }
    }

    private static <T> T get(S3Key object, String range, @Nullable String eTag, BodyReader<T> reader)
            throws IOException {
        ResponseInputStream<GetObjectResponse> body = object.client()
                .getObject(GetObjectRequest.builder()
                        .bucket(object.bucket())
                        .key(object.key())
                        .range(range)
                        .ifMatch(eTag)
                        .build());
        T result;
        try {
            result = reader.read(body);
        } catch (Throwable e) {
            // Closing would first download the rest, which may be the whole object.
            body.abort();
            throw e;
        }
        body.close();
        return result;
    }

    /** Trusts no server to have honoured the range or the condition. */
    private byte[] fill(ResponseInputStream<GetObjectResponse> body, long position, byte[] into, int offset, int length)
            throws IOException {
        Span span = span(object, body.response());
        if (!object.tag(body.response().eTag()).equals(eTag) || span.total() != size) {
            throw new FileChangedException(name);
        }
        if (span.start() != position || span.end() != position + length) {
            throw new FileSystemException(
                    name,
                    null,
                    "asked for bytes " + position + " to " + (position + length) + " but the server sent "
                            + span.start() + " to " + span.end());
        }
        try {
            if (body.readNBytes(into, offset, length) == length && body.read() < 0) {
                return into;
            }
        } catch (IOException broken) {
            throw (IOException)
                    new Requests.TryAgain("the answer was cut short: " + broken.getMessage()).initCause(broken);
        }
        throw new Requests.TryAgain("the answer did not hold the " + length + " bytes that it announced");
    }

    private static Span span(S3Key object, GetObjectResponse response) throws IOException {
        int status = response.sdkHttpResponse().statusCode();
        Matcher range = CONTENT_RANGE.matcher(String.valueOf(response.contentRange()));
        if (status == 206 && range.matches()) {
            return new Span(
                    Long.parseLong(range.group(1)), Long.parseLong(range.group(2)) + 1, Long.parseLong(range.group(3)));
        }
        Long length = response.contentLength();
        if (length != null && (status == 200 ? length >= 0 : length == 0)) {
            return new Span(0, length, length);
        }
        throw new FileSystemException(
                object.name(),
                null,
                "the server answered a ranged read with status " + status + " and Content-Range "
                        + response.contentRange());
    }
}
