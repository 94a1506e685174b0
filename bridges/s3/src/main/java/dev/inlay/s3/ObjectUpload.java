package dev.inlay.s3;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.concurrent.IoThreads;
import dev.inlay.concurrent.OrderedTasks;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.FileSystemException;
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
final class ObjectUpload implements Closeable {
    static final int PARTS_IN_FLIGHT = 4;

    private final S3Key object;
    private final @Nullable String ifNoneMatch;
    private final String writeId = UUID.randomUUID().toString();
    private final MemoryBudget.Account memory = MemoryBudget.shared().open();

    /** The caller is one of the threads, and starts a part before it waits for the oldest. */
    private final OrderedTasks<CompletedPart> uploads = new OrderedTasks<>(IoThreads.upTo(PARTS_IN_FLIGHT + 2));

    private final Deque<PartBuffer> inFlight = new ArrayDeque<>();
    private final List<CompletedPart> uploaded = new ArrayList<>();
    private final SentParts sent = new SentParts();
    private @Nullable MultipartUpload multipart;
    private PartBuffer buffer = new PartBuffer(memory);
    private boolean ended;

    ObjectUpload(S3Key object, boolean overwrite) {
        this.object = object;
        this.ifNoneMatch = overwrite ? null : "*";
    }

    private int parts() {
        return uploaded.size() + inFlight.size();
    }

    private int partSize() {
        return multipart == null ? PartSizes.SMALLEST : multipart.partSizes().after(parts());
    }

    synchronized void append(byte[] bytes, int offset, int length) throws IOException {
        checkNotEnded();
        for (int done = 0; done < length; ) {
            if (multipart == null && buffer.size() == partSize()) {
                multipart = MultipartUpload.begin(object, writeId);
            }
            if (multipart != null && buffer.size() == partSize()) {
                startPart(multipart);
            }
            int partSize = partSize();
            int count = Math.min(length - done, partSize - buffer.size());
            int capacity = multipart != null ? partSize : (int) Math.min(partSize, 2L * (buffer.size() + count));
            buffer.append(bytes, offset + done, count, capacity);
            done += count;
        }
    }

    /** A thread can still be writing while the JVM exits. */
    private void checkNotEnded() throws IOException {
        if (ended) {
            throw new FileSystemException(object.name(), null, "the upload was aborted, as the JVM is exiting");
        }
    }

    private void startPart(MultipartUpload upload) throws IOException {
        int number = parts() + 1;
        if (number > PartSizes.MAX_PARTS) {
            throw new LimitExceededException(object.name() + ": the object needs more than the " + PartSizes.MAX_PARTS
                    + " parts that the store takes; write a dataset of smaller files");
        }
        RequestBody body = buffer.body();
        int size = buffer.size();
        inFlight.add(buffer);
        buffer = new PartBuffer(memory);
        uploads.submit(size, () -> upload.upload(number, body));
        if (ifNoneMatch != null) {
            sent.add(body, size);
        }
        while (inFlight.size() > (memory.budget().isTight() ? 0 : PARTS_IN_FLIGHT)) {
            finishOldestPart();
        }
    }

    /** Its buffer becomes the next part's. */
    private void finishOldestPart() throws IOException {
        uploaded.add(uploads.take());
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException(object.name() + ": interrupted");
        }
        buffer.close();
        buffer = inFlight.remove();
        buffer.clear();
    }

    synchronized void complete() throws IOException {
        checkNotEnded();
        try {
            if (multipart == null) {
                object.put(buffer.body(), Map.of(S3Key.WRITE_ID, writeId), null, ifNoneMatch);
            } else {
                completeParts(multipart);
            }
        } catch (IOException e) {
            throw Requests.status(e) == 412 ? S3OutputFile.alreadyExists(object) : e;
        }
        ended = true;
        release();
    }

    private void completeParts(MultipartUpload first) throws IOException {
        startPart(first);
        while (!inFlight.isEmpty()) {
            finishOldestPart();
        }
        MultipartUpload next = first;
        for (int attempt = 1; ; attempt++) {
            MultipartUpload upload = next;
            try {
                object.write(writeId, () -> upload.complete(uploaded, ifNoneMatch));
                return;
            } catch (MultipartUpload.Conflict e) {
                if (attempt == MultipartUpload.ATTEMPTS || sent.all().isEmpty()) {
                    throw e;
                }
                upload.abort();
                next = uploadAgain(sent.all());
            }
        }
    }

    private MultipartUpload uploadAgain(List<RequestBody> parts) throws IOException {
        MultipartUpload upload = MultipartUpload.begin(object, writeId);
        multipart = upload;
        IoThreads.upTo(PARTS_IN_FLIGHT).forEach(parts.size(), i -> uploaded.set(i, upload.upload(i + 1, parts.get(i))));
        return upload;
    }

    /** A part that arrived after the abort would stay and be billed, so the abort waits for them. */
    @Override
    public synchronized void close() throws IOException {
        if (ended) {
            return;
        }
        ended = true;
        uploads.close();
        try (Closeable buffers = this::release) {
            if (multipart != null) {
                multipart.abort();
            }
        }
    }

    private void release() throws IOException {
        try (memory;
                sent) {
            buffer.close();
            while (!inFlight.isEmpty()) {
                inFlight.remove().close();
            }
        }
    }
}
