package dev.inlay.benchmarks.records;

/** A record that can be checked. */
public sealed interface Summed permits Line, Order {
    /** A number that depends on every value in the record, and costs little beside making it. */
    long sum();
}
