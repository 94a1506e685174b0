package dev.inlay.reader.fetch;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.io.InputFile;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file whose {@link Prefetch} ranges are fetched ahead of need, several at a time, as far as a window of memory allows. A read
 * never waits for room: what is not in the window comes straight from the file. A failed request fails those who read
 * its bytes, and no one else. Thread-safe.
 */
public final class Fetcher implements InputFile {
    /** This is below the 50 connections that an S3 client has by default. */
    private static final int MAX_REQUESTS = 32;

    /** A request of this many times the request cost spends most of its time on the transfer. */
    private static final int COSTS_PER_REQUEST = 4;

    private static final int LEAST_REQUESTS_IN_WINDOW = 8;

    private final InputFile file;
    private final int requestCost;
    private final MemoryBudget budget;

    /** This is not the scan's own account, so that memory held for speed never makes a page too large to read. */
    private final MemoryBudget.Account memory;

    // All guarded by this.
    private final RequestLayout layout;
    private final ArrayDeque<RangeRequest> queue = new ArrayDeque<>();
    private final Set<RangeRequest> underWay = new HashSet<>();
    private final Set<RangeRequest> spent = new LinkedHashSet<>();
    private long window;

    /**
     * @param limit where the bytes that can be prefetched end
     * @param window the most memory to hold, at most the budget's limit
     */
    public Fetcher(InputFile file, long limit, MemoryBudget budget, long window) {
        this.file = file;
        this.requestCost = file.requestCostInBytes();
        this.budget = budget;
        this.memory = budget.open();
        this.window = window;
        long longest = Math.min((long) COSTS_PER_REQUEST * requestCost, window / LEAST_REQUESTS_IN_WINDOW);
        this.layout = new RequestLayout(limit, requestCost, (int) Math.max(1, longest));
    }

    public synchronized void resizeWindow(long bytes) {
        window = bytes;
        requestAhead();
    }

    /** Starts on prefetches that will be read in this order, after all that were submitted before. */
    public synchronized void submit(List<Prefetch> prefetches) {
        for (RangeRequest request : layout.cover(prefetches)) {
            if (request.unread > 0) {
                spent.remove(request);
            }
            queue.add(request);
        }
        requestAhead();
    }

    /** Frees the requests that no other prefetch needs. */
    public synchronized void release(Prefetch prefetch) {
        for (RangeRequest request : prefetch.requests) {
            if (--request.users == 0) {
                layout.remove(request);
                drop(request);
            }
        }
        prefetch.requests.clear();
        requestAhead();
    }

    /** The bytes of all planned requests, whether or not they have begun. */
    public synchronized long plannedBytes() {
        return layout.bytes();
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            long from = position + done;
            RangeRequest request;
            IoTask<byte[]> content;
            int count;
            synchronized (this) {
                request = layout.at(from);
                content = request == null ? null : demand(request);
                count = (int)
                        Math.min(length - done, (request == null ? layout.nextStartAfter(from) : request.end) - from);
            }
            if (request != null && content != null) {
                System.arraycopy(content.get(), (int) (from - request.start), buffer, offset + done, count);
            } else {
                file.read(from, buffer, offset + done, count);
            }
            if (request != null) {
                served(request, count);
            }
            done += count;
        }
    }

    /** A request that is needed now jumps the queue, and the reader's own thread fetches it. */
    private @Nullable IoTask<byte[]> demand(RangeRequest request) {
        if (request.isAwaited() && !budget.isTight() && makeRoom(request)) {
            prepareRequest(request);
        }
        return request.content;
    }

    private synchronized void served(RangeRequest request, int count) {
        request.unread -= count;
        if (request.unread <= 0 && request.content != null && spent.add(request)) {
            requestAhead();
        }
    }

    private void requestAhead() {
        for (; !queue.isEmpty() && underWay.size() < MAX_REQUESTS; queue.remove()) {
            RangeRequest request = queue.element();
            if (request.isAwaited()) {
                if (!makeRoom(request) || budget.used() + request.length() > MemoryPolicy.BELOW_TIGHT.bytes(budget)) {
                    return;
                } else if (!prepareRequest(request).start()) {
                    underWay.remove(request);
                    drop(request);
                    return;
                }
            }
        }
    }

    /** Bytes that have been read stay until their room is needed, since a reader may still come back to them. */
    private boolean makeRoom(RangeRequest request) {
        for (Iterator<RangeRequest> oldest = spent.iterator();
                oldest.hasNext() && memory.held() + request.length() > window; ) {
            RangeRequest victim = oldest.next();
            oldest.remove();
            drop(victim);
        }
        return memory.held() + request.length() <= window;
    }

    private IoTask<byte[]> prepareRequest(RangeRequest request) {
        memory.reserve(request.length(), "Reading ahead");
        underWay.add(request);
        IoTask<byte[]> task = new IoTask<>(() -> {
            try {
                byte[] bytes = new byte[request.length()];
                file.read(request.start, bytes, 0, bytes.length);
                return bytes;
            } finally {
                arrived(request);
            }
        });
        request.content = task;
        return task;
    }

    private synchronized void arrived(RangeRequest request) {
        underWay.remove(request);
        if (request.users == 0) {
            drop(request);
        }
        requestAhead();
    }

    /** A request that is under way keeps its memory until it has arrived. */
    private void drop(RangeRequest request) {
        if (request.content != null && !underWay.contains(request)) {
            request.content = null;
            spent.remove(request);
            memory.release(request.length());
        }
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public long length() throws IOException {
        return file.length();
    }

    @Override
    public int requestCostInBytes() {
        return requestCost;
    }

    /** Waits for the requests under way, so that none outlives the file. */
    @Override
    public void close() throws IOException {
        List<IoTask<byte[]>> tasks;
        synchronized (this) {
            queue.clear();
            window = 0;
            tasks = underWay.stream().map(request -> request.content).toList();
        }
        tasks.forEach(IoTask::cancel);
        memory.close();
        file.close();
    }
}
