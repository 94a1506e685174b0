package dev.inlay.reader.predicate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A set of exact values, whatever their stored form. Going upwards, membership flips at each cut.
 *
 * @param startsInside whether the values below the first cut are members
 * @param cuts strictly ascending
 */
record Intervals(boolean startsInside, List<Boundary> cuts) {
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

    /** Whether the value, of the cuts' class, is a member. */
    boolean contains(Object value) {
        int found = Collections.binarySearch(cuts, Boundary.below(value));
        int passed = found < 0 ? -found - 1 : found + 1;
        return startsInside != (passed % 2 == 1);
    }

    Intervals complement() {
        return new Intervals(!startsInside, cuts);
    }

    static Intervals union(List<Intervals> sets) {
        return inAtLeast(1, sets);
    }

    static Intervals intersection(List<Intervals> sets) {
        return inAtLeast(sets.size(), sets);
    }

    /** One sweep over all cuts, counting the sets that it is inside. */
    private static Intervals inAtLeast(int needed, List<Intervals> sets) {
        List<Crossing> crossings = new ArrayList<>();
        int inside = 0;
        for (Intervals set : sets) {
            inside += set.startsInside ? 1 : 0;
            int change = set.startsInside ? -1 : 1;
            for (Boundary cut : set.cuts) {
                crossings.add(new Crossing(cut, change));
                change = -change;
            }
        }
        Collections.sort(crossings);
        boolean startsInside = inside >= needed;
        List<Boundary> cuts = new ArrayList<>();
        for (Crossing crossing : crossings) {
            boolean before = inside >= needed;
            inside += crossing.change;
            if (before != (inside >= needed)) {
                flipAt(crossing.cut, cuts);
            }
        }
        return new Intervals(startsInside, cuts);
    }

    /** Appends a cut that is not below the last. Two at the same place cancel. */
    static <T extends Comparable<T>> void flipAt(T cut, List<T> cuts) {
        if (!cuts.isEmpty() && cuts.get(cuts.size() - 1).compareTo(cut) == 0) {
            cuts.remove(cuts.size() - 1);
        } else {
            cuts.add(cut);
        }
    }

    private record Crossing(Boundary cut, int change) implements Comparable<Crossing> {
        @Override
        public int compareTo(Crossing other) {
            return cut.compareTo(other.cut);
        }
    }
}
