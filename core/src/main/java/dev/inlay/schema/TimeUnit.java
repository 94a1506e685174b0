package dev.inlay.schema;

/** The resolution of a time or a timestamp. */
public enum TimeUnit {
    MILLIS(1_000),
    MICROS(1_000_000),
    NANOS(1_000_000_000);

    /** The seconds of a day. Parquet knows no leap seconds. */
    public static final long SECONDS_PER_DAY = 86_400;

    private final int perSecond;
    private final int nanos;

    TimeUnit(int perSecond) {
        this.perSecond = perSecond;
        this.nanos = 1_000_000_000 / perSecond;
    }

    /** How many of this unit make a second. */
    public int perSecond() {
        return perSecond;
    }

    /** How many of this unit make a day. */
    public long perDay() {
        return SECONDS_PER_DAY * perSecond;
    }

    /** How many nanoseconds make one of this unit. */
    public int nanos() {
        return nanos;
    }
}
