package dev.inlay.writer.column;

import dev.inlay.codec.Compression;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The codec of one chunk. It starts as the one that the cost model likes best for that chunk alone, and {@link #fit} may
 * then change it to the smallest for the sake of the row group.
 */
final class CodecChoice {
    private final ColumnSettings settings;
    private final StoredSizes sizes;
    private final Compression smallest;
    private Compression chosen;

    CodecChoice(ColumnSettings settings, StoredSizes sizes) {
        this.settings = settings;
        this.sizes = sizes;
        Compression least = CostModel.pays(sizes.small(), sizes.raw()) ? settings.compression() : Compression.NONE;
        this.chosen = least;
        if (!settings.compressionForced()) {
            consider(Compression.NONE);
            if (CostModel.pays(sizes.quick(), sizes.raw())) {
                consider(settings.quickCompression());
            }
        }
        this.smallest = bytes(least) < bytes(chosen) ? least : chosen;
    }

    private void consider(Compression other) {
        CostModel model = settings.model();
        if (model.cost(bytes(other), nanos(other)) < cost(0)) {
            chosen = other;
        }
    }

    Compression compression() {
        return chosen;
    }

    double bytes() {
        return bytes(chosen);
    }

    /** The cost of the values with this codec, given the time to decode them. */
    double cost(double decodeNanos) {
        return settings.model().cost(bytes(), nanos(chosen) + decodeNanos);
    }

    private double bytes(Compression compression) {
        if (compression.equals(Compression.NONE)) {
            return sizes.raw();
        }
        return compression.equals(settings.compression()) ? sizes.small() : sizes.quick();
    }

    private double nanos(Compression compression) {
        return CostModel.readNanos(compression, sizes.raw(), bytes(compression));
    }

    private double bytesToSave() {
        return bytes() - bytes(smallest);
    }

    private double nanosToLose() {
        return nanos(smallest) - nanos(chosen);
    }

    /**
     * Brings the chunks of a row group within their allowance, at little cost in time. Chunks get their smallest codec in
     * the order of what a saved byte costs. One that would save more than is still needed is passed over, and is the last
     * to change only if no cheaper end is found, so that a large chunk is not slowed for want of a few bytes.
     */
    static void fit(List<CodecChoice> chunks) {
        double excess = 0;
        List<CodecChoice> open = new ArrayList<>();
        for (CodecChoice chunk : chunks) {
            excess += chunk.bytes() - chunk.settings.model().allowance() * chunk.sizes.compatible();
            if (chunk.bytesToSave() > 0) {
                open.add(chunk);
            }
        }
        if (excess <= 0 || open.isEmpty()) {
            return;
        }
        open.sort(Comparator.comparingDouble(chunk -> chunk.nanosToLose() / chunk.bytesToSave()));
        List<CodecChoice> changed = new ArrayList<>();
        double lost = 0;
        double leastLost = Double.POSITIVE_INFINITY;
        int beforeLast = 0;
        CodecChoice last = null;
        for (CodecChoice chunk : open) {
            if (chunk.bytesToSave() < excess) {
                changed.add(chunk);
                excess -= chunk.bytesToSave();
                lost += chunk.nanosToLose();
            } else if (lost + chunk.nanosToLose() < leastLost) {
                leastLost = lost + chunk.nanosToLose();
                beforeLast = changed.size();
                last = chunk;
            }
        }
        if (last != null) {
            changed.subList(beforeLast, changed.size()).clear();
            changed.add(last);
        }
        for (CodecChoice chunk : changed) {
            chunk.chosen = chunk.smallest;
        }
    }
}
