package dev.inlay.vector;

import dev.inlay.InvalidValueException;

/** A value of Parquet's INTERVAL type: three independent counts, each an unsigned 32-bit number. */
public record Interval(long months, long days, long millis) {
    public Interval {
        if ((months | days | millis) >>> 32 != 0) {
            throw new InvalidValueException("The parts of an interval go from 0 to 4294967295");
        }
    }
}
