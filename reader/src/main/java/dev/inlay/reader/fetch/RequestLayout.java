package dev.inlay.reader.fetch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides the requests: near ranges merge into one block, and long ones split into several. Blocks never overlap. */
final class RequestLayout {
    private record Wanted(Prefetch.Range range, Prefetch claim, int turn) {}

    private final TreeMap<Long, RangeRequest> blocks = new TreeMap<>();
    private final long limit;
    private final int maxGap;
    private final int maxLength;
    private long bytes;

    /** Nothing at or after {@code limit} is covered. */
    RequestLayout(long limit, int maxGap, int maxLength) {
        this.limit = limit;
        this.maxGap = maxGap;
        this.maxLength = maxLength;
    }

    /** The length of all blocks together. */
    long bytes() {
        return bytes;
    }

    @Nullable
    RangeRequest at(long position) {
        Map.Entry<Long, RangeRequest> before = blocks.floorEntry(position);
        return before != null && before.getValue().end > position ? before.getValue() : null;
    }

    long nextStartAfter(long position) {
        Long next = blocks.higherKey(position);
        return next == null ? Long.MAX_VALUE : next;
    }

    /** Covers claims that will be read in this order, and returns their blocks, the soonest needed first. */
    List<RangeRequest> cover(List<Prefetch> claims) {
        List<Wanted> all = new ArrayList<>();
        for (int turn = 0; turn < claims.size(); turn++) {
            for (Prefetch.Range range : claims.get(turn).ranges) {
                all.add(new Wanted(range, claims.get(turn), turn));
            }
        }
        all.sort(Comparator.comparingLong(wanted -> wanted.range().start()));
        Set<RangeRequest> used = new LinkedHashSet<>();
        RangeRequest growing = null;
        for (Wanted wanted : all) {
            long end = Math.min(limit, wanted.range().end());
            for (long position = Math.max(0, wanted.range().start()); position < end; ) {
                RangeRequest block = at(position);
                if (block == null) {
                    growing = extend(growing, position, end);
                    block = growing;
                }
                block.urgency =
                        Math.min(block.urgency, wanted.turn() + wanted.range().progressAt(position));
                block.unread += Math.min(end, block.end) - position;
                block.claims++;
                wanted.claim().blocks.add(block);
                used.add(block);
                position = block.end;
            }
        }
        List<RangeRequest> ordered = new ArrayList<>(used);
        ordered.sort(Comparator.comparingDouble(block -> block.urgency));
        return ordered;
    }

    /** Covers the front of a range with {@code last}, which is not yet requested, or else with a new block. */
    private RangeRequest extend(@Nullable RangeRequest last, long start, long end) {
        boolean merges = last != null
                && start - last.end <= maxGap
                && start - last.start < maxLength
                && nextStartAfter(last.start) > start;
        RangeRequest block = last != null && merges ? last : new RangeRequest(start);
        blocks.put(block.start, block);
        long newEnd = Math.min(Math.min(end, block.start + maxLength), nextStartAfter(start));
        bytes += newEnd - block.end;
        block.end = newEnd;
        return block;
    }

    void remove(RangeRequest block) {
        blocks.remove(block.start);
        bytes -= block.length();
    }
}
