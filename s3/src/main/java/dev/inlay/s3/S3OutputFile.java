package dev.inlay.s3;

import dev.inlay.MemoryBudget;
import dev.inlay.internal.IoTask;
import dev.inlay.io.AbstractOutputFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** One PUT for an object that fits a part. A larger one is uploaded part by part while the caller fills the next. */
final class S3OutputFile extends AbstractOutputFile {
    static final int FIRST_PART_SIZE = 8 << 20;
    static final int PARTS_IN_FLIGHT = 4;

    private record Part(IoTask<CompletedPart> task, PartBuffer bytes) {}

    private final S3Key object;
    private final @Nullable String ifNoneMatch;
    private final String writeId = UUID.randomUUID().toString();
    private final MemoryBudget.Account memory = MemoryBudget.shared().open();
    private final Deque<Part> inFlight = new ArrayDeque<>();
    private final List<CompletedPart> uploaded = new ArrayList<>();
    private @Nullable MultipartUpload multipart;
    private PartBuffer buffer = new PartBuffer(memory);

    S3OutputFile(S3Key object, boolean overwrite) {
        super(object.name());
        this.object = object;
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
            if (buffer.size() == partSize(parts())) {
                startPart();
            }
            int partSize = partSize(parts());
            int count = Math.min(length - done, partSize - buffer.size());
            int capacity = multipart != null ? partSize : (int) Math.min(partSize, 2L * (buffer.size() + count));
            buffer.append(bytes, offset + done, count, capacity);
            done += count;
        }
    }

    private void startPart() throws IOException {
        MultipartUpload upload = multipart != null ? multipart : MultipartUpload.begin(object, writeId);
        multipart = upload;
        int number = parts() + 1;
        RequestBody body = buffer.body();
        IoTask<CompletedPart> task = new IoTask<>(() -> upload.upload(number, body));
        inFlight.add(new Part(task, buffer));
        buffer = new PartBuffer(memory);
        if (!task.start()) {
            task.run();
        }
        while (inFlight.size() > (memory.budget().isTight() ? 0 : PARTS_IN_FLIGHT)) {
            finishOldestPart();
        }
    }

    /** Its buffer becomes the next part's. */
    private void finishOldestPart() throws IOException {
        uploaded.add(inFlight.element().task().get());
        buffer.close();
        buffer = inFlight.remove().bytes();
        buffer.clear();
    }

    @Override
    protected void publish() throws IOException {
        MultipartUpload upload = multipart;
        if (upload != null) {
            startPart();
            while (!inFlight.isEmpty()) {
                finishOldestPart();
            }
        }
        try {
            object.write(writeId, () -> upload == null ? put() : upload.complete(uploaded, ifNoneMatch));
        } catch (IOException e) {
            throw Requests.status(e) == 412 ? alreadyExists(object) : e;
        }
        releaseMemory();
    }

    private String put() {
        return object.client()
                .putObject(
                        put -> put.bucket(object.bucket())
                                .key(object.key())
                                .ifNoneMatch(ifNoneMatch)
                                .metadata(Map.of(S3Key.WRITE_ID, writeId)),
                        buffer.body())
                .eTag();
    }

    /** A part that arrived after the abort would stay and be billed, so the abort waits for them. */
    @Override
    protected void discard() throws IOException {
        inFlight.forEach(part -> part.task().cancel());
        try (Closeable buffers = this::releaseMemory) {
            if (multipart != null) {
                multipart.abort();
            }
        }
    }

    private void releaseMemory() throws IOException {
        try (memory) {
            buffer.close();
            while (!inFlight.isEmpty()) {
                inFlight.remove().bytes().close();
            }
        }
    }
}
