package dev.inlay.writer.internal;

import dev.inlay.vector.BatchBuilder;

/**
 * A batch writer that can refuse a value which fits its type. Row and record writers pass such a row on at once, so that
 * the call that gave it is the one that throws.
 */
public interface RowScreen {
    /** Asked after every row. False only if the last one is sure to be accepted. */
    boolean mayRefuseLast(BatchBuilder rows);
}
