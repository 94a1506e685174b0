package dev.inlay.reader.predicate;

/** How many of some values or rows are proved to match. {@code SOME} stands for not knowing. */
enum Verdict {
    NONE,
    SOME,
    ALL;

    static Verdict of(boolean matches) {
        return matches ? ALL : NONE;
    }

    /** The verdict on the values of both. */
    Verdict and(Verdict other) {
        return this == other ? this : SOME;
    }
}
