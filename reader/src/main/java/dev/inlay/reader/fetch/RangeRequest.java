package dev.inlay.reader.fetch;

import org.jspecify.annotations.Nullable;

/** One request to storage: some prefetched ranges and the gaps between them. Guarded by its fetcher. */
final class RangeRequest {
    final long start;
    long end;

    /** The lower this is, the sooner the bytes are needed. */
    double urgency = Double.MAX_VALUE;

    /** How many ranges of prefetches lie in it. */
    int users;

    /** The bytes of those ranges less the bytes read. At 0 or below, nobody is likely to need it again. */
    long unread;

    /** It is set, and takes memory, from when the request is made until it is dropped. */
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
        return content == null && users > 0 && unread > 0;
    }
}
