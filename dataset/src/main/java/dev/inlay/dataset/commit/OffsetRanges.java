package dev.inlay.dataset.commit;

import java.util.Map;
import java.util.TreeMap;

/**
 * The offsets of one source that have been written: all from the first up to {@link #next()}, and any ranges that threads
 * have written ahead of that. A range includes its start and not its end. Not thread-safe.
 */
public final class OffsetRanges {
    private final long first;
    private long next;

    /** From start to end. No two ranges touch, and none touches {@link #next}. */
    private final TreeMap<Long, Long> ahead = new TreeMap<>();

    public OffsetRanges(long first) {
        this.first = first;
        this.next = first;
    }

    /** Reads what {@link #toString} gives, and throws {@link IllegalArgumentException} for any other text. */
    public static OffsetRanges parse(String text) {
        String[] bounds = text.split("[-,]", -1);
        OffsetRanges ranges = new OffsetRanges(Long.parseLong(bounds[0]));
        for (int i = 0; i + 1 < bounds.length; i += 2) {
            long from = Long.parseLong(bounds[i]);
            long to = Long.parseLong(bounds[i + 1]);
            if (from < to && ranges.isFree(from, to)) {
                ranges.add(from, to);
            }
        }
        if (!ranges.toString().equals(text)) {
            throw new IllegalArgumentException("No ascending ranges: " + text);
        }
        return ranges;
    }

    public long first() {
        return first;
    }

    /** The lowest offset that is missing. */
    public long next() {
        return next;
    }

    public int gapCount() {
        return ahead.size();
    }

    /** Whether all offsets of a range are here. */
    public boolean contains(long from, long to) {
        if (to <= next) {
            return from >= first;
        }
        Map.Entry<Long, Long> below = ahead.isEmpty() ? null : ahead.floorEntry(from);
        return below != null && to <= below.getValue();
    }

    /** Whether a range lies above the first offset, and has none that is here. */
    public boolean isFree(long from, long to) {
        Map.Entry<Long, Long> below = ahead.isEmpty() ? null : ahead.lowerEntry(to);
        return from >= next && (below == null || below.getValue() <= from);
    }

    /** Adds a range that {@link #isFree}. */
    public void add(long from, long to) {
        Long above = ahead.isEmpty() ? null : ahead.remove(to);
        long end = above == null ? to : above;
        if (from == next) {
            next = end;
        } else {
            Map.Entry<Long, Long> below = ahead.lowerEntry(from);
            ahead.put(below != null && below.getValue() == from ? below.getKey() : from, end);
        }
    }

    /** Takes back a range that was added. */
    public void remove(long from, long to) {
        long end = next;
        if (to <= next) {
            next = from;
        } else {
            Map.Entry<Long, Long> around = ahead.floorEntry(from);
            end = around.getValue();
            ahead.compute(around.getKey(), (start, any) -> start < from ? from : null);
        }
        if (to < end) {
            ahead.put(to, end);
        }
    }

    /** Such as {@code 0-1200,1207-1210}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder().append(first).append('-').append(next);
        ahead.forEach((from, to) -> text.append(',').append(from).append('-').append(to));
        return text.toString();
    }
}
