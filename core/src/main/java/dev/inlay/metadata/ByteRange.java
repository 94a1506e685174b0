package dev.inlay.metadata;

/** A stretch of a file. */
public record ByteRange(long offset, int length) {
    /** The position after the last byte. */
    public long end() {
        return offset + length;
    }
}
