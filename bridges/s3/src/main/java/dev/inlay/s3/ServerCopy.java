package dev.inlay.s3;

import dev.inlay.concurrent.IoThreads;
import dev.inlay.io.Storage;
import dev.inlay.io.TransientException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CopyObjectResult;
import software.amazon.awssdk.services.s3.model.MetadataDirective;

/** Copies an object to a free key without its bytes leaving the server. */
final class ServerCopy {
    /** Below the 5 GB that one request may copy, and enough for the largest object that Inlay writes. */
    static final long PART_SIZE = 1L << 30;

    private static final int PARTS_AT_ONCE = 8;

    private final S3Key source;
    private final S3Key target;
    private final String writeId = UUID.randomUUID().toString();

    ServerCopy(S3Key source, S3Key target) {
        this.source = source;
        this.target = target;
    }

    void run(long partSize) throws IOException {
        Storage.Entry file = source.find("").orElseThrow(this::sourceIsGone);
        // Servers that honour the condition of a PUT may still ignore that of a copy.
        if (target.head().isPresent()) {
            throw S3OutputFile.alreadyExists(target);
        }
        try {
            if (file.size() <= partSize) {
                target.write(writeId, this::copyWhole);
            } else {
                copyInParts(file, partSize);
            }
        } catch (IOException e) {
            if (Requests.status(e) == 404 && source.head().isEmpty()) {
                throw sourceIsGone();
            }
            throw Requests.status(e) == 412 && target.head().isPresent() ? S3OutputFile.alreadyExists(target) : e;
        }
    }

    private NoSuchFileException sourceIsGone() {
        return new NoSuchFileException(source.name(), null, "no such object");
    }

    /** Like the end of a multipart upload, this answers 200 before it knows the outcome. */
    private String copyWhole() throws IOException {
        CopyObjectResult result = target.client()
                .copyObject(copy -> copy.sourceBucket(source.bucket())
                        .sourceKey(source.key())
                        .destinationBucket(target.bucket())
                        .destinationKey(target.key())
                        .ifNoneMatch("*")
                        .metadataDirective(MetadataDirective.REPLACE)
                        .metadata(Map.of(S3Key.WRITE_ID, writeId)))
                .copyObjectResult();
        if (result == null || result.eTag() == null) {
            throw new TransientException("the server did not confirm the copy");
        }
        return result.eTag();
    }

    private void copyInParts(Storage.Entry file, long partSize) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                upload(file, partSize);
                return;
            } catch (MultipartUpload.Conflict e) {
                if (attempt == MultipartUpload.ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private void upload(Storage.Entry file, long partSize) throws IOException {
        CompletedPart[] parts = new CompletedPart[(int) ((file.size() - 1) / partSize + 1)];
        MultipartUpload upload = MultipartUpload.begin(target, writeId);
        try {
            IoThreads.upTo(PARTS_AT_ONCE).forEach(parts.length, part -> {
                long start = part * partSize;
                parts[part] =
                        upload.copy(part + 1, source, file.version(), start, Math.min(file.size(), start + partSize));
            });
            target.write(writeId, () -> upload.complete(List.of(parts), "*"));
        } catch (Throwable failure) {
            try (Closeable aborted = upload::abort) {
                throw failure;
            }
        }
    }
}
