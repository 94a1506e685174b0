package dev.inlay.reader.predicate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of exact values, whatever their stored form. Going upwards, membership flips at each boundary.
 *
 * @param startsInside whether the values below the first boundary are members
 * @param boundaries strictly ascending
 */
record Intervals(boolean startsInside, List<Boundary> boundaries) {
    static final Intervals EMPTY = new Intervals(false, List.of());

    static Intervals from(Boundary low) {
        return new Intervals(false, List.of(low));
    }

    static Intervals between(Boundary low, Boundary high) {
        return low.compareTo(high) < 0 ? new Intervals(false, List.of(low, high)) : EMPTY;
    }

    static Intervals point(Object value) {
        return between(Boundary.below(value), Boundary.above(value));
    }

    static Intervals startingWith(byte[] prefix) {
        byte[] successor = successor(prefix);
        if (successor != null) {
            return between(Boundary.below(prefix), Boundary.below(successor));
        }
        return prefix.length == 0 ? EMPTY.complement() : from(Boundary.below(prefix));
    }

    /** The least byte string above all that start with the prefix. There is none for an empty or all-0xFF prefix. */
    static byte @Nullable [] successor(byte[] prefix) {
        for (int last = prefix.length - 1; last >= 0; last--) {
            if (prefix[last] != (byte) 0xFF) {
                byte[] successor = Arrays.copyOf(prefix, last + 1);
                successor[last]++;
                return successor;
            }
        }
        return null;
    }

    /** Whether the value, of the boundaries' class, is a member. */
    boolean contains(Object value) {
        int found = Collections.binarySearch(boundaries, Boundary.below(value));
        int passed = found < 0 ? -found - 1 : found + 1;
        return startsInside != (passed % 2 == 1);
    }

    Intervals complement() {
        return new Intervals(!startsInside, boundaries);
    }

    static Intervals union(List<Intervals> sets) {
        return inAtLeast(1, sets);
    }

    static Intervals intersection(List<Intervals> sets) {
        return inAtLeast(sets.size(), sets);
    }

    /** One sweep over all boundaries, counting the sets that it is inside. */
    private static Intervals inAtLeast(int needed, List<Intervals> sets) {
        List<Crossing> crossings = new ArrayList<>();
        int inside = 0;
        for (Intervals set : sets) {
            inside += set.startsInside ? 1 : 0;
            int change = set.startsInside ? -1 : 1;
            for (Boundary boundary : set.boundaries) {
                crossings.add(new Crossing(boundary, change));
                change = -change;
            }
        }
        Collections.sort(crossings);
        boolean startsInside = inside >= needed;
        List<Boundary> boundaries = new ArrayList<>();
        for (Crossing crossing : crossings) {
            boolean before = inside >= needed;
            inside += crossing.change;
            if (before != (inside >= needed)) {
                flipAt(crossing.boundary, boundaries);
            }
        }
        return new Intervals(startsInside, boundaries);
    }

    /** Appends a boundary that is not below the last. Two at the same place cancel. */
    static <T extends Comparable<T>> void flipAt(T boundary, List<T> boundaries) {
        if (!boundaries.isEmpty() && boundaries.get(boundaries.size() - 1).compareTo(boundary) == 0) {
            boundaries.remove(boundaries.size() - 1);
        } else {
            boundaries.add(boundary);
        }
    }

    private record Crossing(Boundary boundary, int change) implements Comparable<Crossing> {
        @Override
        public int compareTo(Crossing other) {
            return boundary.compareTo(other.boundary);
        }
    }
}
