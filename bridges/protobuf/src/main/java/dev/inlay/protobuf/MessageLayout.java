package dev.inlay.protobuf;

import dev.inlay.schema.TimeUnit;

/** How messages are written. The {@code with} methods of {@link ProtobufModel} describe the components. */
record MessageLayout(
        int maxRecursion, boolean deepAsBytes, boolean unwraps, TimeUnit unit, boolean dropsUnknownFields) {
    static final MessageLayout DEFAULT = new MessageLayout(5, false, true, TimeUnit.NANOS, false);
}
