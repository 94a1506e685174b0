package dev.inlay.reader.fetch;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Decides the requests: near ranges merge into one, and long ones split into several. Requests never overlap. */
final class RequestLayout {
    private record Wanted(Prefetch.Range range, Prefetch prefetch, int turn) {}

    private final TreeMap<Long, RangeRequest> requests = new TreeMap<>();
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

    /** The length of all requests together. */
    long bytes() {
        return bytes;
    }

    @Nullable
    RangeRequest at(long position) {
        Map.Entry<Long, RangeRequest> before = requests.floorEntry(position);
        return before != null && before.getValue().end > position ? before.getValue() : null;
    }

    long nextStartAfter(long position) {
        Long next = requests.higherKey(position);
        return next == null ? Long.MAX_VALUE : next;
    }

    /** Covers prefetches that will be read in this order, and returns their requests, the soonest needed first. */
    List<RangeRequest> cover(List<Prefetch> prefetches) {
        List<Wanted> all = new ArrayList<>();
        for (int turn = 0; turn < prefetches.size(); turn++) {
            for (Prefetch.Range range : prefetches.get(turn).ranges) {
                all.add(new Wanted(range, prefetches.get(turn), turn));
            }
        }
        all.sort(Comparator.comparingLong(wanted -> wanted.range().start()));
        Set<RangeRequest> used = new LinkedHashSet<>();
        RangeRequest growing = null;
        for (Wanted wanted : all) {
            long end = Math.min(limit, wanted.range().end());
            for (long position = Math.max(0, wanted.range().start()); position < end; ) {
                RangeRequest request = at(position);
                if (request == null) {
                    growing = extend(growing, position, end);
                    request = growing;
                }
                request.urgency =
                        Math.min(request.urgency, wanted.turn() + wanted.range().progressAt(position));
                request.unread += Math.min(end, request.end) - position;
                request.users++;
                wanted.prefetch().requests.add(request);
                used.add(request);
                position = request.end;
            }
        }
        List<RangeRequest> ordered = new ArrayList<>(used);
        ordered.sort(Comparator.comparingDouble(request -> request.urgency));
        return ordered;
    }

    /** Covers the front of a range with {@code last}, which has not been made yet, or else with a new request. */
    private RangeRequest extend(@Nullable RangeRequest last, long start, long end) {
        boolean merges = last != null
                && start - last.end <= maxGap
                && start - last.start < maxLength
                && nextStartAfter(last.start) > start;
        RangeRequest request = last != null && merges ? last : new RangeRequest(start);
        requests.put(request.start, request);
        long newEnd = Math.min(Math.min(end, request.start + maxLength), nextStartAfter(start));
        bytes += newEnd - request.end;
        request.end = newEnd;
        return request;
    }

    void remove(RangeRequest request) {
        requests.remove(request.start);
        bytes -= request.length();
    }
}
