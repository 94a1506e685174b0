package dev.inlay.benchmarks.tables;

/** Makes a table's rows in order. */
interface Generator {
    /** Adds one value for each column. */
    void addRow(long index, RowFiller row);
}
