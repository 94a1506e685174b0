package dev.inlay.reader.column;

import dev.inlay.format.page.PageHeader;
import java.util.concurrent.atomic.AtomicInteger;

/** A decompressed page. Readers and batches share it, and the last to release it returns its array to the pool. */
final class Page {
    final PageHeader header;
    final byte[] data;
    final int start;
    final int end;

    private final PagePool pool;
    private final AtomicInteger users = new AtomicInteger(1);

    Page(PageHeader header, byte[] data, int start, int end, PagePool pool) {
        this.header = header;
        this.data = data;
        this.start = start;
        this.end = end;
        this.pool = pool;
    }

    Page retain() {
        users.incrementAndGet();
        return this;
    }

    void release() {
        if (users.decrementAndGet() == 0) {
            pool.give(data);
        }
    }
}
