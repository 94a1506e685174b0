package dev.inlay.text;

import org.jspecify.annotations.Nullable;

/**
 * The lines of a text up to the end of a block. The thread that cuts the blocks does not count them. Usually the block's
 * parser tells their number, and if another thread needs it sooner, that thread counts.
 */
final class LineCount {
    /** Before the first block. It has nothing to count, and so never changes. */
    static final LineCount NONE = new LineCount(null, null, 0);

    private final int length;

    // Each is dropped once its lines have been added.
    private @Nullable LineCount before;
    private byte @Nullable [] bytes;
    private long lines;

    /** The lines that came before, and those that end in the first {@code length} bytes. */
    LineCount(@Nullable LineCount before, byte @Nullable [] bytes, int length) {
        this.before = before;
        this.bytes = bytes;
        this.length = length;
    }

    /** Takes the number of line ends in the block from a parser that has seen them all. */
    synchronized void setOwn(int count) {
        if (bytes != null) {
            lines = count;
            bytes = null;
        }
    }

    /** Counts the block's line ends unless they are known. This must precede any change that could affect them. */
    synchronized void countOwn() {
        if (bytes != null) {
            setOwn(Ascii.countLines(bytes, length));
        }
    }

    /** A thread that holds this lock takes only those of earlier blocks, so threads cannot deadlock. */
    synchronized long total() {
        countOwn();
        if (before != null) {
            lines += before.total();
            before = null;
        }
        return lines;
    }
}
