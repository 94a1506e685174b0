package dev.inlay.benchmarks.cases;

/** What a case's figure is. Less is better. */
public enum Measure {
    /** The median time of warm runs. */
    TIME("ms"),
    /** The time of the only run. */
    FIRST_RUN("ms"),
    /** What the only run wrote. */
    SIZE("MB"),
    /** The {@link Operation#figure} of a warm run. */
    ALLOCATION("bytes a value"),
    /** The median {@link Operation#figure} of some warm runs. */
    SHARE("% of the CPU time"),
    /** The {@link Operation#figure} of the only run. */
    MEMORY("MiB");

    private final String unit;

    Measure(String unit) {
        this.unit = unit;
    }

    public String unit() {
        return unit;
    }

    public boolean isTime() {
        return this == TIME || this == FIRST_RUN;
    }
}
