package dev.inlay.s3;

import dev.inlay.io.Retries;
import dev.inlay.io.TransientException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.NoSuchBucketException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Repeats requests that may yet succeed, and turns the SDK's failures into {@link IOException}s. */
final class Requests {
    private Requests() {}

    /** Must be safe to repeat. */
    interface Request<T> {
        T send() throws IOException;
    }

    /** The client's own attempts count too, so that the two layers of retries do not multiply. */
    static <T> T send(String name, Request<T> request) throws IOException {
        for (int attempts = 0; ; ) {
            Exception failure;
            try {
                return request.send();
            } catch (TransientException | UncheckedIOException e) {
                failure = e;
                attempts++;
            } catch (SdkException e) {
                failure = e;
                attempts += Math.max(1, Objects.requireNonNullElse(e.numAttempts(), 1));
            }
            if (!isTransient(failure) || !Retries.awaitNext(attempts, 0)) {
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
            int status = e.statusCode();
            return status == 200 || status == 409 || Retries.isTransient(status) || e.isThrottlingException();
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
