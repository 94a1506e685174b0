package dev.inlay.reader.fetch;

import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.concurrent.IoTask;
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
 * A file whose claimed ranges are fetched ahead of need, several at a time, as far as a window of memory allows. A read
 * never waits for room: what is not in the window comes straight from the file. A failed request fails those who read
 * its bytes, and no one else. Thread-safe.
 */
public final class Fetcher implements InputFile {
    /** Below the 50 connections that an S3 client has by default. */
    private static final int MAX_REQUESTS = 32;

    /** A request of this many times the request cost spends most of its time on the transfer. */
    private static final int COSTS_PER_BLOCK = 4;

    private static final int LEAST_BLOCKS_IN_WINDOW = 8;

    private final InputFile file;
    private final int requestCost;
    private final MemoryBudget budget;

    /** Apart from the scan's own account, so that memory held for speed never makes a page too large to read. */
    private final MemoryBudget.Account memory;

    // All guarded by this.
    private final RequestLayout layout;
    private final ArrayDeque<RangeRequest> queue = new ArrayDeque<>();
    private final Set<RangeRequest> underWay = new HashSet<>();
    private final Set<RangeRequest> spent = new LinkedHashSet<>();
    private long window;

    /**
     * @param limit where the bytes that can be claimed end
     * @param window the most memory to hold, at most the budget's limit
     */
    public Fetcher(InputFile file, long limit, MemoryBudget budget, long window) {
        this.file = file;
        this.requestCost = file.requestCostInBytes();
        this.budget = budget;
        this.memory = budget.open();
        this.window = window;
        long blockLength = Math.min((long) COSTS_PER_BLOCK * requestCost, window / LEAST_BLOCKS_IN_WINDOW);
        this.layout = new RequestLayout(limit, requestCost, (int) Math.max(1, blockLength));
    }

    public synchronized void resizeWindow(long bytes) {
        window = bytes;
        requestAhead();
    }

    /** Starts on claims that will be read in this order, after all that were submitted before. */
    public synchronized void submit(List<Prefetch> claims) {
        for (RangeRequest block : layout.cover(claims)) {
            if (block.unread > 0) {
                spent.remove(block);
            }
            queue.add(block);
        }
        requestAhead();
    }

    /** Frees what no other claim holds. */
    public synchronized void release(Prefetch claim) {
        for (RangeRequest block : claim.blocks) {
            if (--block.claims == 0) {
                layout.remove(block);
                drop(block);
            }
        }
        claim.blocks.clear();
        requestAhead();
    }

    /** The bytes that the claims now held take to fetch, whether or not that has begun. */
    public synchronized long claimedBytes() {
        return layout.bytes();
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            long from = position + done;
            RangeRequest block;
            IoTask<byte[]> content;
            int count;
            synchronized (this) {
                block = layout.at(from);
                content = block == null ? null : demand(block);
                count = (int) Math.min(length - done, (block == null ? layout.nextStartAfter(from) : block.end) - from);
            }
            if (block != null && content != null) {
                System.arraycopy(content.get(), (int) (from - block.start), buffer, offset + done, count);
            } else {
                file.read(from, buffer, offset + done, count);
            }
            if (block != null) {
                served(block, count);
            }
            done += count;
        }
    }

    /** A block that is needed now jumps the queue, and the reader's own thread fetches it. */
    private @Nullable IoTask<byte[]> demand(RangeRequest block) {
        if (block.isAwaited() && !budget.isTight() && makeRoom(block)) {
            prepareRequest(block);
        }
        return block.content;
    }

    private synchronized void served(RangeRequest block, int count) {
        block.unread -= count;
        if (block.unread <= 0 && block.content != null && spent.add(block)) {
            requestAhead();
        }
    }

    private void requestAhead() {
        for (; !queue.isEmpty() && underWay.size() < MAX_REQUESTS; queue.remove()) {
            RangeRequest block = queue.element();
            if (block.isAwaited()) {
                if (!makeRoom(block) || budget.used() + block.length() > MemoryPolicy.BELOW_TIGHT.bytes(budget)) {
                    return;
                } else if (!prepareRequest(block).start()) {
                    underWay.remove(block);
                    drop(block);
                    return;
                }
            }
        }
    }

    /** Spent blocks stay until their room is needed, since counting bytes only guesses that nobody will come back. */
    private boolean makeRoom(RangeRequest block) {
        for (Iterator<RangeRequest> oldest = spent.iterator();
                oldest.hasNext() && memory.held() + block.length() > window; ) {
            RangeRequest victim = oldest.next();
            oldest.remove();
            drop(victim);
        }
        return memory.held() + block.length() <= window;
    }

    private IoTask<byte[]> prepareRequest(RangeRequest block) {
        memory.reserve(block.length(), "Reading ahead");
        underWay.add(block);
        IoTask<byte[]> request = new IoTask<>(() -> {
            try {
                byte[] bytes = new byte[block.length()];
                file.read(block.start, bytes, 0, bytes.length);
                return bytes;
            } finally {
                arrived(block);
            }
        });
        block.content = request;
        return request;
    }

    private synchronized void arrived(RangeRequest block) {
        underWay.remove(block);
        if (block.claims == 0) {
            drop(block);
        }
        requestAhead();
    }

    /** A block that is under way keeps its memory until it has arrived. */
    private void drop(RangeRequest block) {
        if (block.content != null && !underWay.contains(block)) {
            block.content = null;
            spent.remove(block);
            memory.release(block.length());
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
        List<IoTask<byte[]>> requests;
        synchronized (this) {
            queue.clear();
            window = 0;
            requests = underWay.stream().map(block -> block.content).toList();
        }
        requests.forEach(IoTask::cancel);
        memory.close();
        file.close();
    }
}
