package dev.inlay.benchmarks.tables;

/** Makes a table's rows in order. */
interface Generator {
    /** Adds one value for each column. */
<<<<<<< HEAD
    void addRow(long index, RowFiller row);
=======
    void addRow(long index, BatchBuilder row);
>>>>>>> f9acfdf (Write Parquet files from batches)
}
