package dev.inlay.dataset.write;

import dev.inlay.concurrent.Workers;
import dev.inlay.dataset.commit.Transaction;
import dev.inlay.dataset.commit.WriteId;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.RowGroup;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.internal.FileControl;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The staged files of one folder: the next begins when one is full. Closing it discards only the unfinished one. */
final class FileSeries implements BatchSink, Closeable {
    private static final String ZEROS = "000000";

    private final Transaction transaction;
    private final String folder;
    private final String label;
    private final String ending;
    private final Schema schema;
    private final FileRules rules;
    private Workers workers;
    private long rowGroupRows;
    private @Nullable BatchWriter current;
    private int files;
    private long finishedRows;

    /** @param label tells apart the series of one write that may differ in schema */
    FileSeries(Transaction transaction, String folder, String label, Schema schema, FileRules rules) {
        this(transaction, folder, label, null, schema, rules);
    }

    FileSeries(
            Transaction transaction,
            String folder,
            String label,
            @Nullable Bucket bucket,
            Schema schema,
            FileRules rules) {
        this.transaction = transaction;
        this.folder = folder;
        this.label = label;
        this.ending = bucket == null ? "" : bucket.suffix();
        this.schema = schema;
        this.rules = rules;
        this.workers = rules.workers();
        this.rowGroupRows = Math.min(rules.options().rowGroupRows(), rules.maxRows());
    }

    /** What the names of all files with this file's schema and metadata begin with, in whichever folder. */
    static String kindOf(String key) {
        return WriteId.ofFile(key) == null ? key : key.substring(key.lastIndexOf('/') + 1, key.lastIndexOf('-'));
    }

    /** A number in a name, with the zeros that make names sort as numbers do. */
    static String padded(int number) {
        String digits = Integer.toString(number);
        return ZEROS.substring(Math.min(ZEROS.length(), digits.length())) + digits;
    }

    /** Sets the threads of the files that begin from now on, and the most rows that are still to come. */
    void expect(long rows, Workers threads) {
        workers = threads;
        // A writer judges a dictionary by the rows that its row group may get.
        rowGroupRows = Math.max(1, Math.min(rows, rowGroupRows));
    }

    /** The file being written, which this begins if there is none. */
    BatchWriter open() throws IOException {
        if (current == null) {
            String suffix = label + padded(files++) + ending;
            current = ParquetWriter.to(
                            transaction.stage(folder, suffix),
                            rules.options().withThreads(workers.threads()).withRowGroupRows(rowGroupRows))
                    .batches(schema);
        }
        return current;
    }

    @Override
    public void accept(Batch batch) throws IOException {
        int step = batch.rowsIn(rules.targetBytes() / 4);
        for (int from = 0, to; from < batch.rowCount(); from = to) {
            BatchWriter writer = open();
            FileControl file = (FileControl) writer;
            to = from + (int) Math.min(Math.min(step, batch.rowCount() - from), rules.maxRows() - file.rowCount());
            writer.write(from > 0 ? batch.slice(from, to) : to < batch.rowCount() ? batch.head(to) : batch);
            if (file.rowCount() == rules.maxRows() || file.hasReached(rules.targetBytes())) {
                endFile();
            }
        }
    }

    /** Copies a row group without decoding it. False if its bytes would not mean the same here. */
    boolean copy(InputFile source, RowGroup group) throws IOException {
        FileControl file = (FileControl) open();
        if (!file.canAppend(group)) {
            return false;
        } else if (file.rowCount() > 0 && file.writtenBytes() + group.compressedSize() > rules.targetBytes()) {
            endFile();
        }
        ((FileControl) open()).append(source, group);
        return true;
    }

    /** Frees the memory of a file that stays open. */
    void pause() throws IOException {
        if (current != null) {
            ((FileControl) current).endRowGroup();
        }
    }

    boolean isOpen() {
        return current != null;
    }

    void endFile() throws IOException {
        if (current != null) {
            current.commit();
            finishedRows += ((FileControl) current).rowCount();
            transaction.finished(((FileControl) current).writtenBytes());
            current = null;
        }
    }

    int fileCount() {
        return files;
    }

    long finishedRows() {
        return finishedRows;
    }

    @Override
    public void close() throws IOException {
        if (current != null) {
            current.abort();
        }
    }
}
