package dev.inlay.benchmarks.rows;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.schema.Layout;
import dev.inlay.schema.Schema;
import org.jspecify.annotations.Nullable;

/** The checksum, one value at a time. */
public final class RowSums {
    private long rows;
    private long integers;
    private double reals;

    /** Keeps the last string, so that the JIT cannot leave out making it. */
    @SuppressWarnings("unused")
    private String last = "";

    public void endRow() {
        rows++;
    }

    public void add(long value) {
        integers += value;
    }

    public void add(double value) {
        reals += value;
    }

    /** Adds the length in UTF-8. The generated tables have just one character beyond ASCII. */
    public void add(String value) {
        last = value;
        int bytes = value.length();
        for (int i = value.indexOf('é'); i >= 0; i = value.indexOf('é', i + 1)) {
            bytes++;
        }
        integers += bytes;
    }

    /** Adds a boxed number, a string or null. */
    public void addObject(@Nullable Object value) {
        if (value instanceof String text) {
            add(text);
        } else if (value instanceof Double real) {
            reals += real;
        } else if (value != null) {
            integers += ((Number) value).longValue();
        }
    }

    public Checksum checksum() {
        return new Checksum(rows, integers, reals);
    }

    /** The layout of each column, for a loop to switch on. */
    public static Layout[] layouts(Schema schema) {
        return schema.fields().stream().map(field -> field.type().layout()).toArray(Layout[]::new);
    }
}
