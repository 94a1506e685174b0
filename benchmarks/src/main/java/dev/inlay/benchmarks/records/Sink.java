package dev.inlay.benchmarks.records;

import dev.inlay.benchmarks.cases.Checksum;
import java.util.function.Consumer;

/** Uses records. It holds on to the last few, so that the JIT cannot leave out making them. */
public final class Sink implements Consumer<Summed> {
    private final Summed[] recent = new Summed[16];
    private long rows;
    private long sum;

    public static Checksum of(Iterable<? extends Summed> records) {
        Sink sink = new Sink();
        records.forEach(sink);
        return sink.checksum();
    }

    @Override
    public void accept(Summed record) {
        recent[(int) (rows++ & 15)] = record;
        sum += record.sum();
    }

    /** Counts the other's records too. */
    public void add(Sink other) {
        rows += other.rows;
        sum += other.sum;
    }

    public Checksum checksum() {
        return new Checksum(rows, sum, 0);
    }
}
