package dev.inlay.writer;

/**
 * The size of an output between two measurements of it. The weight of rows is their size before encoding, which is known
 * at no cost, and each further byte of it is taken to add what one did recently.
 */
final class SizeEstimate {
    private record Measurement(long weight, long bytes) {}

    private long weight;
    private long staleAt;
    private double bytesPerWeight;
    private Measurement last = new Measurement(0, 0);

    /** The rate is taken since the older of these two, a span long enough to even out the errors of measurements. */
    private Measurement older = last;

    private Measurement newer = last;

    void add(long moreWeight) {
        weight += moreWeight;
    }

    boolean isStale() {
        return weight >= staleAt;
    }

    long bytes() {
        return last.bytes + (long) (bytesPerWeight * (double) (weight - last.weight));
    }

    /** @param cost how many bytes had to be encoded to learn it */
    void measured(long bytes, long cost) {
        last = new Measurement(weight, bytes);
        if (weight > newer.weight + newer.weight / 3) {
            older = newer;
            newer = last;
        }
        bytesPerWeight = Math.max(0, (double) (bytes - older.bytes) / Math.max(1, weight - older.weight));

        // Rows that weigh a twelfth of the size cannot put it off by a tenth, even if they stop shrinking altogether.
        long safe = (long) ((double) bytes / 12 / Math.max(1, bytesPerWeight));
        // Waiting for a share of the cost keeps all measurements together within a few times the work of writing.
        long affordable = cost < 4 << 20 ? cost / 4 : cost < 256 << 20 ? cost : 3 * cost;
        staleAt = weight + Math.max(1, bytesPerWeight > 2 ? safe : Math.max(safe, affordable));
    }
}
