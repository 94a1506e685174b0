package dev.inlay.codec;

import java.util.List;

/**
 * The implementation that this JVM uses for a codec.
 *
 * @param name its {@link CodecProvider#implementation()}, such as {@code zstd-jni} or {@code aircompressor}
 * @param passedOver each preferred implementation that did not load, with the reason
 */
public record ActiveCodec(String name, List<String> passedOver) {
    /** Copies the list. */
    public ActiveCodec {
        passedOver = List.copyOf(passedOver);
    }

    @Override
    public String toString() {
        return passedOver.isEmpty() ? name : name + " (" + String.join("; ", passedOver) + ")";
    }
}
