package dev.inlay.benchmarks.cases;

/** One contender's work on one case, ready to be repeated. Only {@link #run} is timed. */
public interface Operation {
    Checksum run() throws Exception;

    /** Undoes a run; called before each. */
    default void reset() throws Exception {}

    /** The checksum to judge the last run by: what it returned or, for work that leaves files, what these hold. */
    default Checksum outcome(Checksum returned) throws Exception {
        return returned;
    }

    /** The size of what the last run wrote, or 0. */
    default long bytesWritten() throws Exception {
        return 0;
    }

    /** What the last run measured of itself, if its case's {@link Measure} asks for that. */
    default double figure() {
        return Double.NaN;
    }

    /** Releases what the set-up took. */
    default void close() throws Exception {}
}
