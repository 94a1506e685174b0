package dev.inlay.benchmarks.records;

/** A record or a bean that can be checked. */
public sealed interface Summed permits Line, LineBean, Order, OrderBean {
    /** A number that depends on every value in the record, and costs little beside making it. */
    long sum();
}
