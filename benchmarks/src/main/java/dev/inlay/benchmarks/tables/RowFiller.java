package dev.inlay.benchmarks.tables;

import dev.inlay.vector.BatchBuilder;

/** Fills a row's columns from left to right. */
final class RowFiller {
    private final BatchBuilder batch;
    private int column;
    private boolean skip;

    RowFiller(BatchBuilder batch) {
        this.batch = batch;
    }

    /** Makes the next value null if {@code absent}. */
    RowFiller nullIf(boolean absent) {
        skip = absent;
        return this;
    }

    /** An integer as it is stored: days for a date, the unscaled value for a decimal. */
    RowFiller integer(long value) {
        if (!skip) {
            batch.column(column).appendStored(value);
        }
        return advance();
    }

    RowFiller real(double value) {
        if (!skip) {
            batch.column(column).appendDouble(value);
        }
        return advance();
    }

    RowFiller string(String value) {
        if (!skip) {
            batch.column(column).appendString(value);
        }
        return advance();
    }

    void endRow() {
        batch.endRow();
        column = 0;
    }

    private RowFiller advance() {
        column++;
        return nullIf(false);
    }
}
