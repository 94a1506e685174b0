package dev.inlay.reader.engine;

/**
 * The most rows for a segment's next batch, learnt from batches that had to end early. Metadata gives only average
 * sizes, and none at all for what shared prefixes and runs of levels expand to. Columns that were decoded before a batch
 * ended are decoded again for the next, so that must stay rare.
 */
final class RowLimit {
    private long rows = Integer.MAX_VALUE;

    /** How many batches must fit before more rows are tried. It doubles, so that little work is ever done twice. */
    private long patience = 1;

    private long fitted;

    long rows() {
        return rows;
    }

    void endedEarly(long tried) {
        rows = Math.max(1, tried / 4);
        patience *= 2;
        fitted = 0;
    }

    void fitted() {
        if (++fitted == patience) {
            rows = Math.min(2 * rows, Integer.MAX_VALUE);
            fitted = 0;
        }
    }
}
