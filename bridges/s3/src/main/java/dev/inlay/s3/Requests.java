package dev.inlay.s3;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Repeats requests that may yet succeed, and turns the SDK's failures into {@link IOException}s. */
final class Requests {
    /** The client's own attempts count too, so that the two layers of retries do not multiply. */
    static final int MAX_ATTEMPTS = 6;

    private static final int FIRST_PAUSE_MILLIS = 40;

    private Requests() {}

    /** An answer that the SDK took for a success, but that is incomplete. */
    static final class TryAgain extends IOException {
        TryAgain(String reason) {
            super(reason);
        }
    }

    /** Must be safe to repeat. */
    interface Request<T> {
        T send() throws IOException;
    }

    static <T> T send(String name, Request<T> request) throws IOException {
        for (int attempts = 0; ; ) {
            Exception failure;
            try {
                return request.send();
            } catch (TryAgain | UncheckedIOException e) {
                failure = e;
                attempts++;
            } catch (SdkException e) {
                failure = e;
                attempts += Math.max(1, Objects.requireNonNullElse(e.numAttempts(), 1));
            }
            if (Thread.currentThread().isInterrupted() || attempts >= MAX_ATTEMPTS || !isTransient(failure)) {
                throw explain(name, failure);
            }
            try {
                int pause = FIRST_PAUSE_MILLIS << (attempts - 1);
                Thread.sleep(ThreadLocalRandom.current().nextInt(pause / 2, pause));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw explain(name, failure);
            }
        }
    }

    /** The HTTP status behind a failure of {@link #send}, or 0. A missing bucket is not a missing key, so it has 0. */
    static int status(IOException failure) {
        return failure.getCause() instanceof S3Exception e && !(e instanceof NoSuchBucketException)
                ? e.statusCode()
                : 0;
    }

    /** The name of the error in the answer's body, or nothing. */
    static String code(S3Exception failure) {
        return failure.awsErrorDetails() == null
                ? ""
                : Objects.toString(failure.awsErrorDetails().errorCode(), "");
    }

    /** 409 is S3's answer to two conditional writes at once, and 200 the status of an error sent in a body. */
    private static boolean isTransient(@Nullable Throwable failure) {
        if (failure instanceof S3Exception e) {
            return switch (e.statusCode()) {
                case 200, 408, 409, 429, 500, 502, 503, 504 -> true;
                default -> e.isThrottlingException();
            };
        }
        return failure instanceof IOException
                || failure instanceof ApiCallAttemptTimeoutException
                || (failure != null && isTransient(failure.getCause()));
    }

    private static IOException explain(String name, Exception failure) {
        IOException explained;
        if (Thread.currentThread().isInterrupted()) {
            explained = new InterruptedIOException(name + ": interrupted");
        } else if (failure instanceof S3Exception e && e.statusCode() == 403) {
            explained = new AccessDeniedException(
                    name, null, "access denied; check the credentials and their permissions: " + e.getMessage());
        } else {
            explained = new FileSystemException(name, null, failure.getMessage());
        }
        explained.initCause(failure);
        return explained;
    }
}
