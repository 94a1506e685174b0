package dev.inlay.dataset.write;

import dev.inlay.CorruptFileException;
import dev.inlay.codec.Compression;
import dev.inlay.dataset.commit.Transaction;
import dev.inlay.dataset.layout.FolderNames;
import dev.inlay.dataset.layout.MergedFiles;
import dev.inlay.dataset.layout.StoredFile;
import dev.inlay.dataset.rows.BatchSink;
import dev.inlay.dataset.rows.RowOrder;
import dev.inlay.dataset.rows.Workspace;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.CompressionCodec;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Files of one folder, with one schema and the same metadata, whose rows a compaction moves into new files. */
public final class Rewrite {
    private static final Map<CompressionCodec, Compression> KEPT_CODECS = Map.of(
            CompressionCodec.SNAPPY, Compression.SNAPPY,
            CompressionCodec.GZIP, Compression.GZIP,
            CompressionCodec.LZ4_RAW, Compression.LZ4_RAW,
            CompressionCodec.ZSTD, Compression.ZSTD);

    /** A row group of this part of the usual size gains too little from being encoded again. */
    private static final int LARGE_ENOUGH = 10;

    private final List<StoredFile.Summary> inputs;
    private final Schema schema;
    private final FileRules rules;
    private final long rowCount;
    private final long bytes;

    /** The files that have a row group to copy. */
    private final BitSet withLarge = new BitSet();

    private long copiedBytes;

    /** @param compression null to keep the files' codec */
    public Rewrite(
            List<StoredFile.Summary> inputs,
            Map<String, @Nullable String> keyValues,
            FileRules given,
            @Nullable Compression compression)
            throws IOException {
        this.inputs = inputs;
        this.schema = inputs.get(0).schema();
        this.rowCount = inputs.stream().mapToLong(StoredFile.Summary::rowCount).sum();
        this.bytes =
                inputs.stream().mapToLong(input -> input.file().entry().size()).sum();
        Set<String> constants = FolderNames.parse(folder()).keySet();
        RowOrder order = given.order()
                .without(path -> path.parts().size() == 1
                        && constants.stream().anyMatch(path.names().get(0)::equalsIgnoreCase));
        boolean mayCopy = compression == null && order.isArrival();

        WriteOptions options = given.options();
        ReadOptions reading = given.readOptions();
        BitSet withBlooms = new BitSet();
        Compression found = compression;
        for (int i = 0; i < inputs.size(); i++) {
            for (RowGroup group : inputs.get(i).file().footer(reading).rowGroups()) {
                if (mayCopy && isLarge(group, options)) {
                    withLarge.set(i);
                    copiedBytes += group.compressedSize();
                }
                for (ColumnChunk chunk : group.chunks()) {
                    found = found == null ? KEPT_CODECS.get(chunk.codec()) : found;
                    if (chunk.bloomFilterRange() != null
                            && chunk.column().type().physical() != PhysicalType.BOOLEAN) {
                        withBlooms.set(chunk.column().index());
                    }
                }
            }
        }
        options.bloomFilters().keySet().forEach(path -> schema.columns(path).forEach(c -> withBlooms.clear(c.index())));
        for (int column : withBlooms.stream().toArray()) {
            ColumnPath path = schema.columns().get(column).path();
            options = options.withBloomFilter(path);
        }
        options = options.withCompression(found == null ? options.compression() : found)
                .withMetadata(keyValues)
                .withSortOrder(List.of());
        this.rules = given.withOrder(order).withOptions(order.recordedIn(options, schema));
    }

    private static boolean isLarge(RowGroup group, WriteOptions options) {
        return group.rowCount() > 0
                && (group.rowCount() >= options.rowGroupRows() / LARGE_ENOUGH
                        || group.compressedSize() >= options.rowGroupBytes() / LARGE_ENOUGH);
    }

    public String folder() {
        return inputs.get(0).file().folder();
    }

    public List<StoredFile> files() {
        return inputs.stream().map(StoredFile.Summary::file).toList();
    }

    public long rowCount() {
        return rowCount;
    }

    public long bytes() {
        return bytes;
    }

    public long copiedBytes() {
        return copiedBytes;
    }

    /** Stages the new files, and returns how many they are. */
    public int run(Transaction transaction, String label, Workspace workspace, LongConsumer progress)
            throws IOException {
        ReadOptions reading =
                rules.readOptions().withThreads(workspace.workers().threads());
        Progress done = new Progress(progress);
        try (FileSeries output = new FileSeries(transaction, folder(), label, schema, rules)) {
            output.expect(rowCount, workspace.workers());
            List<Scan> scans = new ArrayList<>();
            List<StoredFile> whole = new ArrayList<>();
            for (int i = 0; i < inputs.size(); i++) {
                if (withLarge.get(i)) {
                    copyLarge(inputs.get(i).file(), reading, output, scans, done);
                } else {
                    whole.add(inputs.get(i).file());
                }
            }
            scans.add(Scan.of(new MergedFiles(schema, whole), reading));
            rules.order().apply(schema, sink -> replay(scans, sink, done), workspace, batch -> {
                output.accept(batch);
                done.add(batch.rowCount());
            });
            if (output.fileCount() == 0) {
                output.open();
            }
            output.endFile();
            if (output.finishedRows() != rowCount) {
                throw new CorruptFileException(inputs.get(0).file().storage().name(folder()) + ": the footers promise "
                        + rowCount + " rows but the files gave " + output.finishedRows() + ", so none was replaced");
            }
            return output.fileCount();
        }
    }

    /** Leaves a scan for each row group that is not copied. */
    private void copyLarge(StoredFile file, ReadOptions reading, FileSeries output, List<Scan> scans, Progress done)
            throws IOException {
        Scan all = Scan.of(new MergedFiles(schema, List.of(file)), reading);
        try (InputFile source = file.open()) {
            long firstRow = 0;
            for (RowGroup group : file.footer(reading).rowGroups()) {
                if (isLarge(group, rules.options()) && output.copy(source, group)) {
                    done.add(group.rowCount());
                } else {
                    scans.add(all.offset(firstRow).limit(group.rowCount()));
                }
                firstRow += group.rowCount();
            }
        }
    }

    private static void replay(List<Scan> scans, BatchSink sink, Progress done) throws IOException {
        for (Scan scan : scans) {
            try (BatchReader batches = scan.batches()) {
                for (Batch batch : batches) {
                    sink.accept(batch);
                    // A sort reads for long before it writes, and the listener may want to cancel.
                    done.add(0);
                }
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        }
    }

    /** Reports rows written as their share of the input's bytes. */
    private final class Progress {
        private final LongConsumer listener;
        private long rows;
        private long reported;

        Progress(LongConsumer listener) {
            this.listener = listener;
        }

        void add(long count) {
            rows += count;
            long share = (long) (bytes * ((double) rows / Math.max(1, rowCount)));
            listener.accept(share - reported);
            reported = share;
        }
    }
}
