package dev.inlay.reader.column;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.MemoryPolicy;
import dev.inlay.encoding.decode.Decoder;
import dev.inlay.format.page.PageReader;
import java.util.ArrayList;
import java.util.List;

/** The byte arrays of one scan's pages. The one given back last is taken first, since it is still in cache. */
public final class PagePool implements PageReader.Buffers {
    private static final int MAX_SIZE = Integer.MAX_VALUE - 16 - Decoder.PADDING;

    /** How far down the pile to look for an array that fits. */
    private static final int SEARCH = 64;

    private final MemoryBudget.Account memory;
    private final List<byte[]> free = new ArrayList<>();
    private long freeBytes;

    public PagePool(MemoryBudget.Account memory) {
        this.memory = memory;
    }

    /** An array for {@code size} bytes and the decoders' padding. It may hold an earlier page. */
    @Override
    public byte[] take(int size) {
        if (size > MAX_SIZE) {
            throw new LimitExceededException("A page of " + size + " bytes does not fit a Java array");
        }
        int needed = size + Decoder.PADDING;
        synchronized (this) {
            for (int i = free.size() - 1; i >= Math.max(0, free.size() - SEARCH); i--) {
                int length = free.get(i).length;
                if (length >= needed && length / 2 <= Math.max(needed, 1024)) {
                    freeBytes -= length;
                    return free.remove(i);
                }
            }
            if (freeBytes + needed > MemoryPolicy.CACHE.bytes(memory.budget())) {
                clear();
            }
        }
        // Pages of one column differ a little in size, and the next should fit too.
        int length = needed > 64 << 20 ? needed : needed + needed / 16;
        memory.reserve(length, "A page");
        return new byte[length];
    }

    @Override
    public synchronized void give(byte[] array) {
        free.add(array);
        freeBytes += array.length;
        if (memory.budget().isTight() && freeBytes > 4 << 20) {
            clear();
        }
    }

    /** Gives up an array that was taken, and books it on {@code owner} instead. */
    void handOver(byte[] array, MemoryBudget.Account owner) {
        memory.release(array.length);
        owner.reserve(array.length, "A dictionary");
    }

    public synchronized void clear() {
        memory.release(freeBytes);
        free.clear();
        freeBytes = 0;
    }
}
