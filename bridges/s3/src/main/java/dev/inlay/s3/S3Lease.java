package dev.inlay.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.concurrent.Interrupts;
import dev.inlay.io.Lease;
import dev.inlay.io.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/**
 * A lease as an object that its holder keeps rewriting. Each write is conditional on the one before and has new bytes, so
 * a renewal and a takeover cannot both succeed. Only the server's clock decides when it has run out.
 */
final class S3Lease extends Lease {
    private static final String MILLIS = "inlay-lease-millis";
    private static final String NO_SUCH_ETAG = '"' + "0".repeat(32) + '"';

    /** The server reports both times in whole seconds. */
    private static final Duration CLOCK_STEP = Duration.ofSeconds(1);

    private final S3Key object;
    private final Duration term;

    /** Of our last write; null while we do not hold the lease. */
    private @Nullable String eTag;

    private S3Lease(S3Key object, Duration term) {
        super(object.name());
        this.object = object;
        this.term = term;
    }

    /** @param testsServer whether to make sure first that the server refuses a write whose condition fails */
    static Optional<Storage.Lock> tryTake(S3Key object, Duration term, boolean testsServer) throws IOException {
        S3Lease lease = new S3Lease(object, term);
        HeadObjectResponse held = object.head().orElse(null);
        try {
            if ((held != null && !hasRunOut(held)) || !lease.write(held == null ? null : object.tag(held.eTag()))) {
                return Optional.empty();
            }
            if (testsServer) {
                lease.checkConditionsCount();
            }
        } catch (IOException e) {
            throw Requests.status(e) == 501 ? (IOException) unfit(object).initCause(e) : e;
        }
        lease.keepRenewing(term);
        return Optional.of(lease);
    }

    /** The lease exists and has another ETag, so both writes must fail. */
    private void checkConditionsCount() throws IOException {
        try {
            if (put(null) != null || put(NO_SUCH_ETAG) != null) {
                throw unfit(object);
            }
        } catch (IOException e) {
            try (Closeable release = () -> Interrupts.despite(() -> object.delete(null))) {
                throw e;
            }
        }
    }

    private static FileSystemException unfit(S3Key object) {
        return new FileSystemException(
                object.name(),
                null,
                "this store does not honour If-None-Match and If-Match on writes, without which two writers could"
                        + " destroy each other's data, so nothing was changed; write single files, or write the"
                        + " dataset elsewhere and copy it here");
    }

    /** An object that is no lease never runs out, so it is never overwritten. */
    private static boolean hasRunOut(HeadObjectResponse held) {
        String millis = held.metadata().getOrDefault(MILLIS, "");
        Optional<String> now = held.sdkHttpResponse().firstMatchingHeader("Date");
        return millis.matches("\\d{1,15}")
                && now.isPresent()
                && DateTimeFormatter.RFC_1123_DATE_TIME
                        .parse(now.get(), Instant::from)
                        .isAfter(held.lastModified().plus(CLOCK_STEP).plusMillis(Long.parseLong(millis)));
    }

    /** Writes over {@code expected}, or where nothing is if that is null. False if someone else got there first. */
    private boolean write(@Nullable String expected) throws IOException {
        eTag = put(expected);
        return eTag != null;
    }

    /** The new ETag, or null if the condition failed. */
    private @Nullable String put(@Nullable String expected) throws IOException {
        String id = UUID.randomUUID().toString();
        Map<String, String> metadata = Map.of(S3Key.WRITE_ID, id, MILLIS, Long.toString(term.toMillis()));
        RequestBody body = S3Key.body(id.getBytes(UTF_8), id.length());
        try {
            return object.put(body, metadata, expected, expected == null ? "*" : null);
        } catch (IOException e) {
            throwUnlessOvertaken(e);
            return null;
        }
    }

    private static void throwUnlessOvertaken(IOException failure) throws IOException {
        if (Requests.status(failure) != 412 && Requests.status(failure) != 404) {
            throw failure;
        }
    }

    @Override
    protected boolean renew() throws IOException {
        return eTag != null && write(eTag);
    }

    /** Renews first, for servers that ignore the condition of a delete. */
    @Override
    protected void release() throws IOException {
        try {
            Interrupts.despite(() -> {
                if (renew()) {
                    object.delete(eTag);
                }
            });
        } catch (IOException e) {
            throwUnlessOvertaken(e);
        }
    }
}
