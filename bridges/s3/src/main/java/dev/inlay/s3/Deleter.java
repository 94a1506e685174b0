package dev.inlay.s3;

import dev.inlay.concurrent.IoThreads;
import dev.inlay.io.TransientException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Set;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;

/** Deletes objects in batches, or one by one where the store refuses that. Thread-safe. */
final class Deleter {
    private static final int KEYS_PER_BATCH = 1000;
    private static final int SINGLES_AT_ONCE = 32;
    private static final Set<String> TRANSIENT_CODES = Set.of("InternalError", "ServiceUnavailable", "SlowDown");

    /** Older stores want a Content-MD5 that the SDK no longer sends, and others lack or forbid the request. */
    private static final Set<Integer> REFUSALS = Set.of(400, 403, 404, 405, 411, 415, 501);

    private final S3Key root;
    private volatile boolean batchesAreRefused;

    Deleter(S3Key root) {
        this.root = root;
    }

    void delete(List<S3Key> objects) throws IOException {
        for (int from = 0; from < objects.size(); from += KEYS_PER_BATCH) {
            List<S3Key> batch = objects.subList(from, Math.min(objects.size(), from + KEYS_PER_BATCH));
            if (batchesAreRefused || !tryBatch(batch)) {
                IoThreads.upTo(SINGLES_AT_ONCE)
                        .forEach(batch.size(), i -> batch.get(i).delete(null));
                batchesAreRefused = true;
            }
        }
    }

    private boolean tryBatch(List<S3Key> batch) throws IOException {
        try {
            return root.send(() -> sendBatch(batch));
        } catch (IOException e) {
            if (REFUSALS.contains(Requests.status(e))) {
                return false;
            }
            throw e;
        }
    }

    /** The request succeeds even if single keys fail. */
    private boolean sendBatch(List<S3Key> batch) throws IOException {
        List<ObjectIdentifier> keys = batch.stream()
                .map(object -> ObjectIdentifier.builder().key(object.key()).build())
                .toList();
        List<S3Error> errors = root
                .client()
                .deleteObjects(request -> request.bucket(root.bucket())
                        .delete(delete -> delete.objects(keys).quiet(true)))
                .errors()
                .stream()
                .filter(error -> !"NoSuchKey".equals(error.code()))
                .toList();
        if (errors.isEmpty()) {
            return true;
        }
        S3Error first = errors.get(0);
        String reason = errors.size() + " of " + batch.size() + " objects were not deleted, among them " + first.key()
                + " (" + first.code() + ": " + first.message() + ")";
        throw TRANSIENT_CODES.contains(String.valueOf(first.code()))
                ? new TransientException(reason)
                : new FileSystemException(root.name(), null, reason);
    }
}
