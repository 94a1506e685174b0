package dev.inlay.reader.verify;

import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;

/** Scans one file, and hands each row group's rows to its checks. */
final class FileCheck {
    private static final String MAGIC = "PAR1";

    private final InputFile input;
    private final Verification findings;
    private final LongConsumer progress;
    private List<LeafValues> leaves = List.of();
    private int batchRows;
    private int used;

    /** {@code progress} counts bytes. */
    FileCheck(InputFile input, Verification findings, LongConsumer progress) {
        this.input = input;
        this.findings = findings;
        this.progress = progress;
    }

    /** Closes the input. */
    void run() throws IOException {
        // Statistics, bloom filters and the sort order all speak of the values as they are stored.
        try (ParquetReader file = ParquetReader.open(input).withoutRebasing();
                BatchReader batches = file.scan().batches()) {
            checkMagic();
            for (RowGroup group : file.metadata().rowGroups()) {
                if (group.rowCount() > 0) {
                    check(group, new OrderCheck(group, file.schema().columns(), findings), batches);
                }
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** A scan starts from the end of the file, and never looks here. */
    private void checkMagic() throws IOException {
        byte[] head = new byte[MAGIC.length()];
        input.read(0, head, 0, head.length);
        if (!MAGIC.equals(new String(head, StandardCharsets.US_ASCII))) {
            findings.problem(input.name() + ": the file does not begin with " + MAGIC);
        }
    }

    private void check(RowGroup group, OrderCheck order, BatchReader batches) throws IOException {
        List<ChunkCheck> chunks = new ArrayList<>();
        for (ColumnChunk chunk : group.chunks()) {
            chunks.add(new ChunkCheck(chunk, input, findings));
        }
        double bytesPerRow = (double) group.compressedSize() / group.rowCount();
        for (long left = group.rowCount(); left > 0; ) {
            if (used == batchRows) {
                Batch batch = Objects.requireNonNull(batches.next(), "A scan returns every row or throws");
                leaves = LeafValues.allOf(batch);
                batchRows = batch.rowCount();
                used = 0;
            }
            int count = (int) Math.min(left, batchRows - used);
            for (ChunkCheck chunk : chunks) {
                chunk.add(leaves.get(chunk.columnIndex()), used, used + count);
            }
            order.add(leaves, used, used + count);
            progress.accept((long) (count * bytesPerRow));
            used += count;
            left -= count;
        }
        findings.countRowGroup(group.rowCount(), chunks.size());
    }
}
