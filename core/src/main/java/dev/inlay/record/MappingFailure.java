package dev.inlay.record;

import org.jspecify.annotations.Nullable;

/** A value that cannot be mapped, on its way up to where its slot is a row. */
final class MappingFailure extends RuntimeException {
    final int slot;

    MappingFailure(int slot, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
        this.slot = slot;
    }

    /** The same failure, seen from the list or map whose slots have these offsets. */
    MappingFailure inParent(int[] offsets, int from) {
        int parent = from;
        while (offsets[parent + 1] <= slot) {
            parent++;
        }
        return new MappingFailure(parent, getMessage(), getCause());
    }
}
