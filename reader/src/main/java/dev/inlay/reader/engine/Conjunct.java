package dev.inlay.reader.engine;

import dev.inlay.reader.predicate.Predicate;

/** One part of a filter's top-level AND, with what the scan has learnt about how many rows pass it. */
final class Conjunct {
    final Predicate predicate;

    /** The leaves that it tests. */
    final int[] leaves;

    private final double cost;

    /** A moving average. Threads may overwrite each other's updates, which only makes it move more slowly. */
    private volatile float passing = 0.5f;

    /** The {@code cost} is roughly the work for one row: decoding the columns, and testing them. */
    Conjunct(Predicate predicate, int[] leaves, double cost) {
        this.predicate = predicate;
        this.leaves = leaves;
        this.cost = cost;
    }

    void observe(int tested, int passed) {
        float old = passing;
        float change = ((float) passed / tested - old) * tested / (2 * tested + 256f);
        if (Math.abs(change) > 0.02f) {
            passing = old + change; // Small changes are dropped, so that the cores do not fight over this field.
        }
    }

    /** The work spent for each row that it rules out. The lowest goes first. */
    double rank() {
        return cost / (1.001 - passing);
    }
}
