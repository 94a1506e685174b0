package dev.inlay.writer;

/**
 * The size of an output between two measurements of it. The weight of rows is their size before encoding, which is known
 * at no cost, and each further byte of it is taken to add what one did recently.
 */
final class SizeEstimate {
    private record Measurement(long weight, long bytes) {}

    /** Measurements that a change in the rows calls for stop once all have encoded this many times the weight. */
    private static final int MOST_WORK = 12;

    private static final long CLOSE_FROM_BYTES = 1 << 20;

    private long weight;
    private double bytesPerWeight;
    private Measurement last = new Measurement(0, 0);

    /** The rate is taken since the older of these two, a span long enough to even out the errors of measurements. */
    private Measurement older = last;

    private Measurement newer = last;

    /** The weights at which the next measurement and the next sample are due. */
    private long measureAt;

    private long sampleAt = Long.MAX_VALUE;

    /** How far the rows of the first sample shrank, since rows last changed; 0 before it. */
    private double sampledRatio;

    private boolean changed;
    private long changedAt;
    private long work;

    void add(long moreWeight) {
        weight += moreWeight;
    }

    long bytes() {
        return last.bytes + (long) (bytesPerWeight * (double) (weight - last.weight));
    }

    /** Rows of this weight cannot put the estimate off by a tenth, however they differ from those before. */
    private long safeWeight() {
        return (long) ((double) last.bytes / 12 / Math.max(1, bytesPerWeight));
    }

    boolean wantsMeasurement() {
        return weight >= measureAt;
    }

    /** Takes a measurement, for which {@code cost} bytes had to be encoded. */
    void measured(long bytes, long cost) {
        last = new Measurement(weight, bytes);
        work += cost;
        if (changed) {
            changed = false;
            changedAt = weight;
            older = last;
            newer = last;
        } else if (weight > newer.weight + (newer.weight - older.weight) || weight > newer.weight + newer.weight / 3) {
            older = newer;
            newer = last;
        }
        long span = weight - older.weight;
        bytesPerWeight = span == 0 ? bytesPerWeight : Math.max(0, (double) (bytes - older.bytes) / (double) span);

        // Waiting for about as many bytes as were encoded keeps all measurements within a few times the work of
        // writing. Rows are trusted to stay alike only for as long as they have been.
        // The rate of a small output falls quickly as its dictionaries fill up, so it is measured sooner.
        long affordable = Math.min(Math.max(weight / 4, cost < 8 << 20 ? cost / 3 : cost), weight - changedAt);
        measureAt = weight + Math.max(1, bytesPerWeight > 2 ? safeWeight() : Math.max(safeWeight(), affordable));
        sampleAt = Math.min(sampleAt, weight + sampleInterval());
    }

    /** Between measurements, small samples of the new rows tell whether the rate still holds. */
    boolean wantsSample() {
        return weight >= sampleAt && weight < measureAt;
    }

    /** Takes the encoded size of some new rows, as a share of their size before. */
    void sampled(double ratio) {
        if (sampledRatio > 0 && Math.abs(ratio - sampledRatio) > sampledRatio / 6 && work < MOST_WORK * weight) {
            changed = true;
            measureAt = weight;
        }
        sampledRatio = changed || sampledRatio == 0 ? ratio : sampledRatio;
        sampleAt = weight + sampleInterval();
    }

    /** An output that is far below the size from which estimates must be close needs few samples. */
    private long sampleInterval() {
        return Math.max(safeWeight(), (CLOSE_FROM_BYTES - bytes()) / 2);
    }
}
