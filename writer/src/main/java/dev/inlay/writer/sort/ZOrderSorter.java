package dev.inlay.writer.sort;

import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import java.io.IOException;
import java.util.List;

/** Holds rows in their order of arrival, since a Z-order has keys only once it has seen them all. */
final class ZOrderSorter implements Sorter {
    private final List<KeyColumn> keys;
    private final Workspace workspace;
    private final PartitionBuffer rows;

    ZOrderSorter(Schema schema, List<KeyColumn> keys, Workspace workspace) {
        this.keys = keys;
        this.workspace = workspace;
        this.rows = new PartitionBuffer(schema, workspace);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        rows.add(batch, 0);
    }

    @Override
    public long bytes() {
        return rows.bytes(0);
    }

    @Override
    public void replay(BatchSink sink) throws IOException {
        rows.seal();
        if (workspace.crowdsOutFile(rows.heldBytes())) {
            rows.spill();
        }
        Sorter.sort(rows.rowsOf(0, workspace), keys, true, rows.rest(workspace), sink);
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }
}
