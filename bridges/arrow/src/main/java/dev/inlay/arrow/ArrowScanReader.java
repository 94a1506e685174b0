package dev.inlay.arrow;

import dev.inlay.reader.BatchReader;
import dev.inlay.reader.Scan;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A scan as an {@link ArrowReader}. Each batch gets buffers of its own, so one that is transferred or retained stays
 * intact. Closing the reader releases the scan and every buffer that nobody else holds; the file stays open.
 */
public final class ArrowScanReader extends ArrowReader {
    private final Schema schema;
    private final BatchReader batches;
    private final BatchExport export;

    private ArrowScanReader(Scan scan, BufferAllocator allocator) throws IOException {
        super(allocator);
        schema = ArrowFooter.read(scan);
        export = new BatchExport(allocator);
        batches = scan.batches();
    }

    /**
     * Starts the scan, in the types that the files' {@code ARROW:schema} gives.
     *
     * @throws dev.inlay.UnsupportedFeatureException if Arrow has no type for a column
     * @throws dev.inlay.SchemaException if a column means different things in two files, as with two CRSs
     */
    public static ArrowScanReader open(Scan scan, BufferAllocator allocator) throws IOException {
        return new ArrowScanReader(scan, allocator);
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        try {
            // Letting go of the last batch first lets the allocator hand out the same memory, still in the cache.
            getVectorSchemaRoot().clear();
            Batch batch = next();
            if (batch != null) {
                loadRecordBatch(export.copy(batch, schema.getFields()));
            }
            return batch != null;
        } catch (Throwable failure) {
            // Reading on would leave out this batch's rows.
            try (batches) {
                throw failure;
            }
        }
    }

    private @Nullable Batch next() throws IOException {
        try {
            return batches.next();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public long bytesRead() {
        return batches.report().bytesRead();
    }

    @Override
    protected Schema readSchema() {
        return schema;
    }

    @Override
    protected void closeReadSource() throws IOException {
        batches.close();
    }
}
