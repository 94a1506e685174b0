package dev.inlay.http;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How an {@link HttpInputFile} reaches its server. Immutable: each {@code with} method returns a changed copy. */
public final class HttpOptions {
    private static final HttpOptions DEFAULTS = new HttpOptions(null, Map.of(), Duration.ofSeconds(30), 1L << 30);
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(365);

    /** It is built when first needed. Over HTTP/1.1 concurrent requests get a connection each, and its bandwidth. */
    private static final class SharedClient {
        static final HttpClient INSTANCE =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    private final @Nullable HttpClient client;
    final Map<String, String> headers;
    final Duration timeout;
    final long maxDownloadBytes;

    private HttpOptions(
            @Nullable HttpClient client, Map<String, String> headers, Duration timeout, long maxDownloadBytes) {
        this.client = client;
        this.headers = headers;
        this.timeout = timeout;
        this.maxDownloadBytes = maxDownloadBytes;
    }

    /** A shared client, no headers, a timeout of 30 seconds, and downloads of up to 1 GiB. */
    public static HttpOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Sets a header, such as {@code Authorization}. It is sent only to the URL's own scheme, host and port, and its value
     * appears in no message.
     */
    public HttpOptions withHeader(String name, String value) {
        if (name.matches("(?i)range|accept-encoding|if-.*")) {
            throw new IllegalArgumentException("The header " + name + " is Inlay's to set");
        }
        try {
            HttpRequest.newBuilder().header(name, value);
        } catch (IllegalArgumentException quotesTheValue) {
            throw new IllegalArgumentException("A header has a name or a value that the JDK's HTTP client refuses");
        }
        Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.putAll(headers);
        all.put(name, value);
        return new HttpOptions(client, all, timeout, maxDownloadBytes);
    }

    /** Uses your client, for its proxy or certificates. It must not follow redirects, since it would pass headers on. */
    public HttpOptions withClient(HttpClient client) {
        if (client.followRedirects() != HttpClient.Redirect.NEVER) {
            throw new IllegalArgumentException(
                    "The client must leave redirects to Inlay; build it with Redirect.NEVER");
        }
        return new HttpOptions(client, headers, timeout, maxDownloadBytes);
    }

    /** Sets how long an attempt waits for its answer to begin, and then for each further piece of it. */
    public HttpOptions withTimeout(Duration timeout) {
        if (timeout.isNegative() || timeout.isZero() || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
            throw new IllegalArgumentException("A timeout must be positive and at most a year, not " + timeout);
        }
        return new HttpOptions(client, headers, timeout, maxDownloadBytes);
    }

    /**
     * Sets the size of the largest file that is downloaded whole because it cannot be read in parts. Up to 1 MiB, which the
     * first request asks for anyway, is always taken.
     */
    public HttpOptions withMaxDownloadBytes(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("A download's limit cannot be " + bytes);
        }
        return new HttpOptions(client, headers, timeout, bytes);
    }

    HttpClient client() {
        return Objects.requireNonNullElseGet(client, () -> SharedClient.INSTANCE);
    }
}
