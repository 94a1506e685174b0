package dev.inlay.reader.fetch;

import dev.inlay.concurrent.IoTask;
import org.jspecify.annotations.Nullable;

/** The bytes of one request: claimed ranges and the gaps between them. Guarded by its fetcher. */
final class RangeRequest {
    final long start;
    long end;

    /** Lower is needed sooner. */
    double urgency = Double.MAX_VALUE;

    int claims;

    /** Claimed bytes less bytes read. At 0 or below, the block has probably served its purpose. */
    long unread;

    /** Set while the block takes memory: from its request until it is dropped. */
    @Nullable
    IoTask<byte[]> content;

    RangeRequest(long start) {
        this.start = start;
        this.end = start;
    }

    int length() {
        return (int) (end - start);
    }

    boolean isAwaited() {
        return content == null && claims > 0 && unread > 0;
    }
}
