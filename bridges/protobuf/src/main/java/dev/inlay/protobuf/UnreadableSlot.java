package dev.inlay.protobuf;

import org.jspecify.annotations.Nullable;

/** A value that no message can hold, on its way up to where its slot is a row. */
final class UnreadableSlot extends RuntimeException {
    final int slot;

    UnreadableSlot(int slot, String path, @Nullable String problem) {
        this(slot, (path.isEmpty() ? "" : ", column '" + path + "'") + ": " + problem);
    }

    private UnreadableSlot(int slot, @Nullable String message) {
        super(message, null, false, false);
        this.slot = slot;
    }

    /** The same failure at another slot: that of the list which holds the value. */
    UnreadableSlot at(int parent) {
        return new UnreadableSlot(parent, getMessage());
    }
}
