package dev.inlay.reader.summary;

import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/** Arrays of positions, which the JDK can sort by a comparator only once they are boxed. */
final class Positions {
    private Positions() {}

    static int[] upTo(int count) {
        int[] positions = new int[count];
        Arrays.setAll(positions, i -> i);
        return positions;
    }

    /** Where each position stands in a permutation. */
    static int[] inverse(int[] permutation) {
        int[] places = new int[permutation.length];
        for (int i = 0; i < places.length; i++) {
            places[permutation[i]] = i;
        }
        return places;
    }

    /** Sorts in place, by merging, and returns the array. */
    static int[] sort(int[] positions, IntBinaryOperator order) {
        sort(positions.clone(), positions, 0, positions.length, order);
        return positions;
    }

    /** Both arrays begin with the same contents in the range. */
    private static void sort(int[] spare, int[] target, int from, int to, IntBinaryOperator order) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        sort(target, spare, from, middle, order);
        sort(target, spare, middle, to, order);
        if (order.applyAsInt(spare[middle - 1], spare[middle]) <= 0) {
            System.arraycopy(spare, from, target, from, to - from);
            return;
        }
        for (int i = from, left = from, right = middle; i < to; i++) {
            boolean fromLeft = right == to || (left < middle && order.applyAsInt(spare[left], spare[right]) <= 0);
            target[i] = spare[fromLeft ? left++ : right++];
        }
    }
}
