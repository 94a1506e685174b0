package dev.inlay.reader.fetch;

import java.util.ArrayList;
import java.util.List;

/** Ranges that will be read at about the same time. A prefetch is only a hint: any byte can be read without one. */
public final class Prefetch {
    /** A range within a larger whole, such as a column chunk, that is read from front to back. */
    record Range(long start, long end, long wholeStart, long wholeLength) {
        /** How far reading has come, from 0 to 1, when it needs {@code position}. */
        double progressAt(long position) {
            return Math.min(1, (double) (position - wholeStart) / Math.max(1, wholeLength));
        }
    }

    final List<Range> ranges = new ArrayList<>();

    /** What holds the ranges once they are submitted. Guarded by the fetcher. */
    final List<RangeRequest> requests = new ArrayList<>();

    private long bytes;
    private long lowest = Long.MAX_VALUE;

    public void add(long start, long length) {
        addPart(start, length, start, length);
    }

    /** Adds part of a whole. Wholes are taken to be read side by side, so their fronts are fetched first. */
    public void addPart(long start, long length, long wholeStart, long wholeLength) {
        if (length > 0) {
            ranges.add(new Range(start, start + length, wholeStart, wholeLength));
            bytes += length;
            lowest = Math.min(lowest, start);
        }
    }

    public long bytes() {
        return bytes;
    }

    /** The bytes that merging this prefetch with its neighbour may add, if gaps up to {@code maxGap} are read through. */
    public long gapTo(Prefetch other, long maxGap) {
        return bytes == 0 || other.bytes == 0 ? 0 : Math.min(maxGap, Math.abs(lowest - other.lowest));
    }
}
