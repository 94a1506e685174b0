package dev.inlay.record;

import org.jspecify.annotations.Nullable;

/** A value that cannot be mapped, on its way up to where its slot is a row. */
final class Misfit extends RuntimeException {
    final int slot;

    Misfit(int slot, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
        this.slot = slot;
    }

    /** The same failure, seen from the list or map whose slots have these offsets. */
    Misfit inParent(int[] offsets, int from) {
        int parent = from;
        while (offsets[parent + 1] <= slot) {
            parent++;
        }
        return new Misfit(parent, getMessage(), getCause());
    }
}
