package dev.inlay.text;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The first value of a column that was changed in each way. The conversion collects them, not the inference, so that a
 * value is reported wherever it stands. Several threads may add to it.
 */
@SuppressWarnings("EnumOrdinal") // The ordinals are only positions in memory, as in an EnumSet.
final class ValueChanges {
    enum Change {
        /** The stored value is spelled differently from the text. */
        SPELLING,
        /** A timestamp lost its offset from UTC. */
        OFFSET,
        /** A JSON number or boolean became text. */
        JSON_KIND,
        ROUNDING,
        /** A decimal comma or a thousands mark was read. */
        MARKS,
        /** A date was read whose day and month could be swapped. */
        DATE_ORDER,
        DATE_FORMAT,
        /** A field became null by a word that was given for all columns. */
        NULL,
        TRIM;

        /** Its place in a set of changes, which is an int so that reading a value allocates nothing. */
        int bit() {
            return 1 << ordinal();
        }
    }

    private record First(ExampleValue example, long blockOffset) {}

    private static final Change[] ALL = Change.values();

    private final AtomicReferenceArray<@Nullable First> firsts = new AtomicReferenceArray<>(ALL.length);

    /** Whether a value of this block would be the first with one of these changes. Blocks finish in any order. */
    boolean wants(int changes, InputBlock block) {
        for (int left = changes; left != 0; left &= left - 1) {
            First first = firsts.get(Integer.numberOfTrailingZeros(left));
            if (first == null
                    || (first.blockOffset > block.offset && first.example.file().equals(block.file))) {
                return true;
            }
        }
        return false;
    }

    synchronized void add(int changes, InputBlock block, ExampleValue example) {
        for (Change change : ALL) {
            if (wants(changes & change.bit(), block)) {
                firsts.set(change.ordinal(), new First(example, block.offset));
            }
        }
    }

    /** Adds a change that the inference has found, before any block is converted. */
    void add(Change change, ExampleValue example) {
        firsts.set(change.ordinal(), new First(example, 0));
    }

    @Nullable
    ExampleValue first(Change change) {
        First first = firsts.get(change.ordinal());
        return first == null ? null : first.example;
    }
}
