package dev.inlay.benchmarks;

import java.util.Locale;
import java.util.Optional;

/** A trial that gave the right checksum: its median and range in milliseconds, and the size of what it wrote. */
record Result(String id, double median, double min, double max, long runs, long bytesWritten) {
    private static final String MARK = "result";

    /** The line by which a fork reports. */
    String toLine() {
        return MARK + "\t" + id + "\t" + median + "\t" + min + "\t" + max + "\t" + runs + "\t" + bytesWritten;
    }

    static Optional<Result> fromLine(String line) {
        String[] parts = line.split("\t", -1);
        if (parts.length != 7 || !parts[0].equals(MARK)) {
            return Optional.empty();
        }
        return Optional.of(new Result(
                parts[1],
                Double.parseDouble(parts[2]),
                Double.parseDouble(parts[3]),
                Double.parseDouble(parts[4]),
                Long.parseLong(parts[5]),
                Long.parseLong(parts[6])));
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%-44s %9.2f ms  (%.2f to %.2f, n = %d)", id, median, min, max, runs);
    }
}
