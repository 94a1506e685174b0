package dev.inlay.dataset.sink;

import dev.inlay.LimitExceededException;
import dev.inlay.dataset.commit.OffsetRanges;
import dev.inlay.dataset.commit.StoredOffsets;
import org.jspecify.annotations.Nullable;

/** Which offsets of one source a sink has taken. They change only under a stripe's lock, together with its rows. */
public final class SourceOffsets {
    private static final int MAX_GAPS = 100_000;

    private final String name;

    /** What earlier sinks have committed. It never changes. */
    private final OffsetRanges earlier;

    private final OffsetRanges taken;
    private @Nullable String stored;
    private String unchanged;

    /** @param stored null for a new source, which begins at {@code first} */
    public SourceOffsets(String name, @Nullable String stored, long first) {
        this.name = name;
        this.stored = stored;
        this.unchanged = stored == null ? new OffsetRanges(first).toString() : stored;
        this.earlier = OffsetRanges.parse(unchanged);
        this.taken = OffsetRanges.parse(unchanged);
    }

    /** The lowest offset that was not committed when the sink was opened. */
    public long start() {
        return earlier.next();
    }

    /** Takes a range. False if an earlier sink has committed it. */
    synchronized boolean take(long from, long to) {
        if (to <= from) {
            throw refusal(from, to, "are no range");
        } else if (earlier.contains(from, to)) {
            return false;
        } else if (from < taken.first()) {
            throw refusal(from, to, "begin before its first offset, " + taken.first());
        } else if (!taken.isFree(from, to)) {
            throw refusal(from, to, "have been written, at least in part; give all rows of an offset in one call");
        }
        taken.add(from, to);
        if (taken.gapCount() > MAX_GAPS) {
            taken.remove(from, to);
            throw new LimitExceededException("The offsets of '" + name + "' have " + MAX_GAPS + " gaps, the first at "
                    + taken.next() + "; skip the offsets that have no rows");
        }
        return true;
    }

    private IllegalArgumentException refusal(long from, long to, String problem) {
        return new IllegalArgumentException(
                "The offsets of '" + name + "' from " + from + " up to " + to + " " + problem);
    }

    /** Frees a range whose rows were refused. */
    synchronized void giveBack(long from, long to) {
        taken.remove(from, to);
    }

    /** What the next commit has to store, if anything. A sink whose commit fails ends, so it counts as stored at once. */
    synchronized StoredOffsets.@Nullable Change nextChange() {
        String now = taken.toString();
        if (now.equals(unchanged)) {
            return null;
        }
        StoredOffsets.Change change = new StoredOffsets.Change(name, stored, now);
        stored = now;
        unchanged = now;
        return change;
    }
}
