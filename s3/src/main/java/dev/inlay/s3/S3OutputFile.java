package dev.inlay.s3;

import dev.inlay.MemoryBudget;
import dev.inlay.internal.IoTask;
import dev.inlay.io.AbstractOutputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** One PUT for an object that fits a part. A larger one is uploaded part by part while the caller fills the next. */
final class S3OutputFile extends AbstractOutputFile {
    static final int FIRST_PART_SIZE = 8 << 20;
    static final int PARTS_IN_FLIGHT = 4;

    private record Upload(IoTask<CompletedPart> task, ByteBuffer bytes) {}

    private final S3Key object;
    private final S3Client client;
    private final @Nullable String ifNoneMatch;
    private final String writeId = UUID.randomUUID().toString();
    private final MemoryBudget.Account memory = MemoryBudget.shared().open();
    private final Deque<Upload> inFlight = new ArrayDeque<>();
    private final List<CompletedPart> uploaded = new ArrayList<>();
    private @Nullable String uploadId;
    private byte[] buffer = new byte[0];
    private int filled;

    S3OutputFile(S3Key object, boolean overwrite) {
        super(object.name());
        this.object = object;
        this.client = object.client();
        this.ifNoneMatch = overwrite ? null : "*";
    }

    static FileAlreadyExistsException alreadyExists(S3Key object) {
        return new FileAlreadyExistsException(object.name(), null, "already exists; ask for overwrite to replace it");
    }

    /** S3 takes 10,000 parts, so they double in size after every thousand, up to 1 GiB. */
    static int partSize(int partsBefore) {
        return FIRST_PART_SIZE << Math.min(partsBefore / 1000, 7);
    }

    private int parts() {
        return uploaded.size() + inFlight.size();
    }

    @Override
    protected void append(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            if (filled == partSize(parts())) {
                startPart();
            }
            int partSize = partSize(parts());
            int count = Math.min(length - done, partSize - filled);
            if (filled + count > buffer.length) {
                int capacity = uploadId != null ? partSize : Math.min(partSize, 2 * (filled + count));
                memory.reserve(capacity - buffer.length, "an upload to " + name());
                buffer = Arrays.copyOf(buffer, capacity);
            }
            System.arraycopy(bytes, offset + done, buffer, filled, count);
            filled += count;
            done += count;
        }
    }

    private void startPart() throws IOException {
        if (uploadId == null) {
            uploadId = object.send(() -> client.createMultipartUpload(create ->
                            create.bucket(object.bucket()).key(object.key()).metadata(Map.of(S3Key.WRITE_ID, writeId))))
                    .uploadId();
        }
        int number = parts() + 1;
        byte[] part = buffer;
        int length = filled;
        IoTask<CompletedPart> task = new IoTask<>(() -> uploadPart(number, part, length));
        inFlight.add(new Upload(task, ByteBuffer.wrap(part)));
        buffer = new byte[0];
        filled = 0;
        if (!task.start()) {
            task.run();
        }
        while (inFlight.size() > (memory.budget().isTight() ? 0 : PARTS_IN_FLIGHT)) {
            finishOldestPart();
        }
    }

    private CompletedPart uploadPart(int number, byte[] part, int length) throws IOException {
        String eTag = object.send(() -> client.uploadPart(
                        upload -> upload.bucket(object.bucket())
                                .key(object.key())
                                .uploadId(uploadId)
                                .partNumber(number),
                        S3Key.body(part, length)))
                .eTag();
        return CompletedPart.builder().partNumber(number).eTag(eTag).build();
    }

    /** Its buffer becomes the next part's. */
    private void finishOldestPart() throws IOException {
        uploaded.add(inFlight.element().task().get());
        memory.release(buffer.length);
        buffer = inFlight.remove().bytes().array();
    }

    @Override
    protected void publish() throws IOException {
        if (uploadId != null) {
            startPart();
            while (!inFlight.isEmpty()) {
                finishOldestPart();
            }
        }
        try {
            object.write(writeId, uploadId == null ? this::put : this::complete);
        } catch (IOException e) {
            throw Requests.status(e) == 412 ? alreadyExists(object) : e;
        }
        releaseMemory();
    }

    private String put() {
        return client.putObject(
                        put -> put.bucket(object.bucket())
                                .key(object.key())
                                .ifNoneMatch(ifNoneMatch)
                                .metadata(Map.of(S3Key.WRITE_ID, writeId)),
                        S3Key.body(buffer, filled))
                .eTag();
    }

    /** S3 sends status 200 before it knows the outcome. Only an ETag in the body means success. */
    private String complete() throws IOException {
        String eTag = client.completeMultipartUpload(complete -> complete.bucket(object.bucket())
                        .key(object.key())
                        .uploadId(uploadId)
                        .ifNoneMatch(ifNoneMatch)
                        .multipartUpload(upload -> upload.parts(uploaded)))
                .eTag();
        if (eTag == null) {
            throw new Requests.TryAgain("the server did not confirm the upload");
        }
        return eTag;
    }

    /** A part that arrived after the abort would stay and be billed, so the abort waits for them. */
    @Override
    protected void discard() throws IOException {
        inFlight.forEach(upload -> upload.task().cancel());
        releaseMemory();
        try {
            if (uploadId != null) {
                Requests.despiteInterrupt(() -> object.send(() -> client.abortMultipartUpload(
                        abort -> abort.bucket(object.bucket()).key(object.key()).uploadId(uploadId))));
            }
        } catch (IOException e) {
            if (Requests.status(e) != 404) {
                throw e;
            }
        }
    }

    private void releaseMemory() {
        inFlight.clear();
        buffer = new byte[0];
        memory.close();
    }
}
