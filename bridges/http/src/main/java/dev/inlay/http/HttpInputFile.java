package dev.inlay.http;

import dev.inlay.io.ContentRange;
import dev.inlay.io.FileChangedException;
import dev.inlay.io.InputFile;
import dev.inlay.io.RemoteInputFile;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file on a web server, read by range requests. Reads throw {@link FileChangedException} once it is replaced. If the
 * server ignores ranges, or gives no way to tell versions apart, opening downloads the file instead, to memory or a temporary
 * file.
 *
 * <pre>{@code
 * try (ParquetReader file = ParquetReader.open(HttpInputFile.open(url))) { ... }
 * }</pre>
 */
public final class HttpInputFile extends RemoteInputFile {
    private static final String NO_RANGES = "the server ignores range requests";
    private static final String NO_VALIDATOR =
            "the server gives no strong ETag or settled Last-Modified to keep the parts of two versions apart";

    private final Resource resource;
    private final Validators version;

    private HttpInputFile(Resource resource, long size, Validators version, byte @Nullable [] tail) {
        super(resource.name, size, tail);
        this.resource = resource;
        this.version = version;
    }

    /** As {@link #open(URI, HttpOptions)}, with the default options. */
    public static InputFile open(String url) throws IOException {
        return open(url, HttpOptions.defaults());
    }

    /** As {@link #open(URI, HttpOptions)}. Unlike {@link URI#create}, it does not quote a URL that is malformed. */
    public static InputFile open(String url, HttpOptions options) throws IOException {
        return open(Urls.parse(url), options);
    }

    /** As {@link #open(URI, HttpOptions)}, with the default options. */
    public static InputFile open(URI url) throws IOException {
        return open(url, HttpOptions.defaults());
    }

    /**
     * Opens a file, usually with one GET that also brings its last bytes. A user and password in the URL are sent as basic
     * authentication.
     *
     * @throws NoSuchFileException for status 404 or 410
     * @throws java.nio.file.AccessDeniedException for status 401 or 403
     * @throws dev.inlay.LimitExceededException if the file must be downloaded, and is too large for that
     */
    public static InputFile open(URI url, HttpOptions options) throws IOException {
        Resource resource = new Resource(Urls.checked(url), options);
        return new Opening(resource, options).open();
    }

    /** The {@link #name()} that a URL's file has: without the user, password and query, which may be secret. */
    public static String nameOf(String url) {
        return Urls.name(Urls.parse(url));
    }

    /** The ways to open a file, from the best to the last resort. */
    private static final class Opening {
        private final Resource resource;
        private final HttpOptions options;
        private String obstacle = NO_RANGES;

        Opening(Resource resource, HttpOptions options) {
            this.resource = resource;
            this.options = options;
        }

        InputFile open() throws IOException {
            Optional<InputFile> file = resource.get(Map.of("Range", "bytes=-" + TAIL), answer -> ranged(answer, true));
            if (file.isEmpty() && obstacle.equals(NO_RANGES)) {
                // Some servers know ranges, but not those that count from the end.
                file = resource.get(Map.of("Range", ContentRange.request(0, 1)), answer -> ranged(answer, false));
            }
            return file.isPresent() ? file.get() : resource.get(Map.of(), this::download);
        }

        private Optional<InputFile> ranged(HttpResponse<InputStream> answer, boolean fromTheEnd) throws IOException {
            int status = answer.statusCode();
            // An empty file has no range to give.
            if (status == 400 || status == 416 || status == 501 || (status == 200 && fromTheEnd && isLarge(answer))) {
                return Optional.empty();
            } else if (status != 206) {
                return Optional.of(download(answer));
            }
            ContentRange sent = rangeOf(resource, answer);
            Validators version = Validators.of(answer.headers());
            int tailLength = (int) Math.min(TAIL, sent.total());
            boolean isTail = sent.end() == sent.total() && sent.start() == sent.total() - tailLength;
            if (!(isTail && sent.start() == 0)
                    && !version.revealChangesAfter(
                            answer.headers().firstValue("Date").orElse(""))) {
                obstacle = NO_VALIDATOR;
                return Optional.empty();
            }
            byte[] tail = isTail ? new byte[tailLength] : null;
            if (tail != null) {
                sent.read(resource.name, answer.body(), sent.start(), tail, 0, tailLength);
            }
            return Optional.of(new HttpInputFile(resource, sent.total(), version, tail));
        }

        private static boolean isLarge(HttpResponse<InputStream> answer) {
            return contentLength(answer) > TAIL;
        }

        private InputFile download(HttpResponse<InputStream> answer) throws IOException {
            int status = answer.statusCode();
            if (status == 404 || status == 410) {
                throw new NoSuchFileException(resource.name, null, "no such file (status " + status + ")");
            } else if (status != 200) {
                throw resource.failure("the server answered with status " + status);
            } else if (contentLength(answer) != 0
                    && answer.headers().firstValue("Content-Range").isPresent()
                    && !isWhole(answer)) {
                throw resource.failure(
                        "the server sent a part of the file with status 200, which stands for all of it");
            }
            return Download.of(resource.name, answer, options, obstacle);
        }

        private static boolean isWhole(HttpResponse<InputStream> answer) {
            long length = contentLength(answer);
            return answer.headers().allValues("Content-Range").contains("bytes 0-" + (length - 1) + "/" + length);
        }
    }

    @Override
    protected void fetch(long position, byte[] buffer, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            done += fetchSome(position + done, buffer, offset + done, length - done);
        }
    }

    /** Trusts no server to have honoured the range or the condition. One may send less than was asked for. */
    private int fetchSome(long position, byte[] buffer, int offset, int length) throws IOException {
        return resource.get(version.request(ContentRange.request(position, length)), answer -> {
            int status = answer.statusCode();
            if (status == 404 || status == 410 || status == 412 || status == 416) {
                throw new FileChangedException(name());
            } else if (status != 200 && status != 206) {
                throw resource.failure("the server answered with status " + status);
            }
            ContentRange sent = rangeOf(resource, answer);
            if (!version.match(Validators.of(answer.headers())) || sent.total() != length()) {
                throw new FileChangedException(name());
            }
            int count = sent.start() == position ? (int) Math.min(length, sent.end() - position) : length;
            sent.read(name(), answer.body(), position, buffer, offset, count);
            return count;
        });
    }

    private static ContentRange rangeOf(Resource resource, HttpResponse<InputStream> answer) throws IOException {
        String header = answer.headers().firstValue("Content-Range").orElse(null);
        // Only an answer with status 200 is described by its length.
        return ContentRange.of(
                resource.name, answer.statusCode(), header, answer.statusCode() == 200 ? contentLength(answer) : -1);
    }

    /** Negative if the answer states none. */
    static long contentLength(HttpResponse<InputStream> answer) {
        String stated = answer.headers().firstValue("Content-Length").orElse("");
        return stated.matches("\\d{1,18}") ? Long.parseLong(stated) : -1;
    }
}
