package dev.inlay.s3;

import dev.inlay.concurrent.Interrupts;
import dev.inlay.io.CommitConflictException;
import dev.inlay.io.TransientException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadResponse;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/** An upload that has begun, and must be completed or aborted. Parts are numbered from 1, and sent from any thread. */
record MultipartUpload(S3Key object, String id, PartSizes partSizes) {
    /** How many uploads of one object are tried, if each ends in a {@link Conflict}. */
    static final int ATTEMPTS = 3;

    /** S3 ends an upload whose conditional completion meets another request for the key. Only a new one can succeed. */
    static final class Conflict extends CommitConflictException {
        Conflict(S3Key object, S3Exception cause) {
            super(object.name(), "the upload collided with another request, so nothing was written; run it again");
            initCause(cause);
        }
    }

    static MultipartUpload begin(S3Key object, String writeId) throws IOException {
        CreateMultipartUploadResponse answer = object.send(() -> object.client()
                .createMultipartUpload(create ->
                        create.bucket(object.bucket()).key(object.key()).metadata(Map.of(S3Key.WRITE_ID, writeId))));
        String server = answer.sdkHttpResponse().firstMatchingHeader("Server").orElse("");
        return new MultipartUpload(object, answer.uploadId(), PartSizes.of(server));
    }

    CompletedPart upload(int number, RequestBody body) throws IOException {
        UploadPartRequest request = UploadPartRequest.builder()
                .bucket(object.bucket())
                .key(object.key())
                .uploadId(id)
                .partNumber(number)
                .build();
        return part(number, () -> object.client().uploadPart(request, body).eTag());
    }

    /** Has the server copy the bytes from {@code start} up to {@code end} of one version of {@code source}. */
    CompletedPart copy(int number, S3Key source, String version, long start, long end) throws IOException {
        return part(
                number,
                () -> object.client()
                        .uploadPartCopy(part -> part.destinationBucket(object.bucket())
                                .destinationKey(object.key())
                                .uploadId(id)
                                .partNumber(number)
                                .sourceBucket(source.bucket())
                                .sourceKey(source.key())
                                .copySourceIfMatch(version)
                                .copySourceRange("bytes=" + start + "-" + (end - 1)))
                        .copyPartResult()
                        .eTag());
    }

    private CompletedPart part(int number, Requests.Request<String> request) throws IOException {
        return CompletedPart.builder()
                .partNumber(number)
                .eTag(object.send(request))
                .build();
    }

    /** One attempt. S3 sends status 200 before it knows the outcome, so only an ETag in the body means success. */
    String complete(List<CompletedPart> parts, @Nullable String ifNoneMatch) throws IOException {
        String eTag;
        try {
            eTag = object.client()
                    .completeMultipartUpload(complete -> complete.bucket(object.bucket())
                            .key(object.key())
                            .uploadId(id)
                            .ifNoneMatch(ifNoneMatch)
                            .multipartUpload(upload -> upload.parts(parts)))
                    .eTag();
        } catch (S3Exception e) {
            boolean collided = e.statusCode() == 409 || Requests.code(e).equals("ConditionalRequestConflict");
            if (collided && ifNoneMatch != null) {
                throw new Conflict(object, e);
            }
            throw e;
        }
        if (eTag == null) {
            throw new TransientException("the server did not confirm the upload");
        }
        return eTag;
    }

    void abort() throws IOException {
        Interrupts.despite(() -> object.sendIfPresent(() -> object.client()
                .abortMultipartUpload(
                        abort -> abort.bucket(object.bucket()).key(object.key()).uploadId(id))));
    }
}
