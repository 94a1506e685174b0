package dev.inlay.reader.predicate;

/** How many of some values or rows are proved to match. {@code SOME} stands for not knowing. */
enum Verdict {
    NONE,
    SOME,
    ALL;

    static Verdict of(boolean matches) {
        return matches ? ALL : NONE;
    }

    /** The verdict on two groups of values taken together. */
    Verdict and(Verdict other) {
        return this == other ? this : SOME;
    }

    /** The verdict on a range whose ends lie past {@code low} and {@code high} of the boundaries where a set flips. */
    static Verdict between(boolean startsInside, int low, int high) {
        return low == high ? of(startsInside == (low % 2 == 0)) : SOME;
    }
}
