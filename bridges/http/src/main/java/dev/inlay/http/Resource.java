package dev.inlay.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.io.Retries;
import dev.inlay.io.TransientException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.security.cert.CertificateException;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What a URL names, and the GET requests for it: their credentials, redirects and retries. The JDK's exceptions may quote a
 * URL or a header, so none of them becomes a cause, and their messages are not passed on. Thread-safe.
 */
final class Resource {
    private static final int MAX_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    /** What a server may answer once the signature of a redirect has expired. */
    private static final Set<Integer> EXPIRED = Set.of(400, 401, 403, 404, 410);

    /** Takes an answer that is neither a redirect nor a passing failure. It must be safe to repeat. */
    interface AnswerReader<T> {
        T read(HttpResponse<InputStream> answer) throws IOException;
    }

    /** A URL is trusted with the credentials while it, and every one that led to it, has the caller's origin. */
    private record Target(URI url, boolean trusted) {}

    final String name;
    private final HttpOptions options;
    private final Map<String, String> credentials = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Target first;

    /** Where the redirects last ended, so that not every request has to follow them. */
    private volatile Target latest;

    Resource(URI url, HttpOptions options) {
        this.name = Urls.name(url);
        this.options = options;
        this.first = new Target(url, true);
        this.latest = first;
        String user = url.getUserInfo();
        if (user != null) {
            byte[] login = (user.contains(":") ? user : user + ":").getBytes(UTF_8);
            credentials.put("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
        }
        credentials.putAll(options.headers);
    }

    <T> T get(Map<String, String> headers, AnswerReader<T> reader) throws IOException {
        for (int attempts = 1; ; attempts++) {
            long pauseMillis = 0;
            try {
                HttpResponse<InputStream> answer = answer(headers);
                try (InputStream body = answer.body()) {
                    pauseMillis = retryAfterMillis(answer);
                    check(answer);
                    return reader.read(answer);
                }
            } catch (TransientException | InterruptedIOException e) {
                if (!Retries.awaitNext(attempts, pauseMillis)) {
                    throw Thread.currentThread().isInterrupted()
                            ? new InterruptedIOException(name + ": interrupted")
                            : failure(e.getMessage() + "; gave up after " + attempts + " attempts");
                }
            }
        }
    }

    FileSystemException failure(String reason) {
        return new FileSystemException(name, null, reason);
    }

    private void check(HttpResponse<InputStream> answer) throws IOException {
        int status = answer.statusCode();
        if (Retries.isTransient(status)) {
            throw new TransientException("the server answered with status " + status);
        } else if (status == 401 || status == 403) {
            throw new AccessDeniedException(
                    name,
                    null,
                    "access denied (status " + status + "); check the credentials, and whether the URL has expired");
        } else if (status / 100 == 2
                && !answer.headers().allValues("Content-Encoding").stream()
                        .allMatch(coding -> coding.isEmpty() || coding.equalsIgnoreCase("identity"))) {
            throw failure(
                    "the server insists on a Content-Encoding, so its bytes are not the file's; store it without one");
        }
    }

    private long retryAfterMillis(HttpResponse<InputStream> answer) {
        String seconds = answer.headers().firstValue("Retry-After").orElse("");
        return seconds.matches("\\d{1,9}") ? Math.min(1000 * Long.parseLong(seconds), options.timeout.toMillis()) : 0;
    }

    private HttpResponse<InputStream> answer(Map<String, String> headers) throws IOException {
        Target known = latest;
        if (!known.equals(first)) {
            // Whatever goes wrong there, the next attempt asks the caller's URL again.
            HttpResponse<InputStream> answer = null;
            try {
                answer = follow(known, headers);
            } finally {
                if (answer == null || answer.statusCode() >= 400) {
                    latest = first;
                }
            }
            if (!EXPIRED.contains(answer.statusCode())) {
                return answer;
            }
            answer.body().close();
        }
        return follow(first, headers);
    }

    private HttpResponse<InputStream> follow(Target start, Map<String, String> headers) throws IOException {
        Target target = start;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            HttpResponse<InputStream> answer = send(target, headers);
            if (!REDIRECTS.contains(answer.statusCode())) {
                if (redirects > 0 && answer.statusCode() < 400) {
                    latest = target;
                }
                return answer;
            }
            answer.body().close();
            target = next(target, answer.headers().firstValue("Location").orElse(""));
        }
        throw failure("the server redirected more than " + MAX_REDIRECTS + " times");
    }

    private Target next(Target from, String location) throws IOException {
        URI url;
        try {
            url = location.isEmpty() ? null : Urls.resolve(from.url, location);
        } catch (IllegalArgumentException malformed) {
            url = null;
        }
        if (url == null) {
            throw failure("the server redirected to something that is no http or https URL");
        } else if (Urls.isSecure(from.url) && !Urls.isSecure(url)) {
            throw failure("the server redirected from https to http, which is not followed");
        }
        boolean trusted = from.trusted && Urls.origin(url).equals(Urls.origin(first.url));
        HttpClient client = options.client();
        if (!trusted
                && (client.authenticator().isPresent() || client.cookieHandler().isPresent())) {
            throw failure("the server redirected to " + Urls.origin(url) + ", to which the client's authenticator or"
                    + " cookies might give credentials; pass them as a header instead");
        }
        return new Target(url, trusted);
    }

    private HttpResponse<InputStream> send(Target target, Map<String, String> headers) throws IOException {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(target.url).timeout(options.timeout).header("Accept-Encoding", "identity");
        headers.forEach(request::header);
        if (target.trusted) {
            credentials.forEach(request::header);
        }
        try {
            return options.client().send(request.build(), head -> new TimedBody(options.timeout));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        } catch (IOException | IllegalArgumentException e) {
            throw explain(Urls.origin(target.url), e);
        }
    }

    private IOException explain(String server, Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return failure("the certificate of " + server + " is not trusted: " + cause.getMessage());
            }
        }
        if (failure instanceof HttpTimeoutException) {
            return new TransientException(server + " did not answer within " + options.timeout.toMillis() + " ms");
        } else if (failure instanceof ConnectException) {
            return new TransientException("cannot connect to " + server);
        }
        return new TransientException(
                "the exchange with " + server + " failed (" + failure.getClass().getSimpleName() + ")");
    }
}
