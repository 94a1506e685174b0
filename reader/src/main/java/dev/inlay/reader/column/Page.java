package dev.inlay.reader.column;

import dev.inlay.format.page.PageHeader;
import dev.inlay.format.page.PageReader;
import java.util.concurrent.atomic.AtomicInteger;

/** A decompressed page. Readers and batches share it, and the last to release it returns its array to the pool. */
final class Page {
    final PageHeader header;
    final byte[] data;
    final int start;
    final int end;

    /** False if the page goes on after {@link #end}. */
    final boolean whole;

    private final PagePool pool;
    private final AtomicInteger users = new AtomicInteger(1);

    Page(PageReader.Body body, PagePool pool) {
        this.header = body.header();
        this.data = body.data();
        this.start = body.start();
        this.end = body.end();
        this.whole = body.whole();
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
