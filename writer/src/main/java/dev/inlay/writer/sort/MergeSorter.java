package dev.inlay.writer.sort;

import dev.inlay.MemoryBudget;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.Gather;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A stable sort of any number of rows: what fills the workspace is sorted and spilled, and the runs are merged. */
final class MergeSorter implements Sorter {
    /** Keeps every batch that is drawn from a run within one array, and every row's number within an int. */
    private static final long MAX_RUN_BYTES = 3L << 29;

    private static final int MAX_RUN_CHUNKS = 1 << (30 - Intake.ROW_BITS);
    private static final int BATCH_ROWS = 1 << 15;

    private final Function<Batch, RowKeys> encoder;
    private final Workspace workspace;
    private final MemoryBudget.Account account;
    private final SpillFile spill;
    private final Intake intake;
    private final List<Batch> chunks = new ArrayList<>();
    private final List<RowKeys> keys = new ArrayList<>();
    private List<List<SpillFile.Block>> runs = new ArrayList<>();
    private long rowCount;
    private long rowBytes;

    MergeSorter(Schema schema, Function<Batch, RowKeys> encoder, Workspace workspace) {
        this.encoder = encoder;
        this.workspace = workspace;
        this.account = workspace.budget().open();
        this.spill = new SpillFile(schema, workspace.spillFolder());
        this.intake = new Intake(schema, workspace);
    }

    @Override
    public void accept(Batch batch) throws IOException {
        for (int from = 0, step = intake.step(batch); from < batch.rowCount(); ) {
            from = intake.add(batch, from, step);
            if (intake.isFull()) {
                seal();
                long held = account.held();
                if (workspace.isFull(held) || held >= MAX_RUN_BYTES || chunks.size() >= MAX_RUN_CHUNKS) {
                    spillRun();
                }
            }
        }
    }

    private void seal() throws IOException {
        int count = intake.rowCount();
        if (count > 0) {
            // Sorting each chunk while it is in cache lets the whole run be read as a few sequential streams.
            RowKeys unsorted = encoder.apply(intake.peek());
            int[] order = RadixSort.order(List.of(unsorted), new int[] {count}, workspace.workers());
            Batch chunk = intake.take(order, workspace.workers());
            RowKeys ofChunk = unsorted.select(order);
            long bytes = chunk.byteCount();
            account.reserve(bytes + ofChunk.bytes() + (long) count * RadixSort.ROW_BYTES, "Sorting rows");
            chunks.add(chunk);
            keys.add(ofChunk);
            rowCount += count;
            rowBytes += bytes;
        }
    }

    private int rowsIn(long bytes) {
        return (int) Math.max(1, Math.min(BATCH_ROWS, (double) bytes * rowCount / rowBytes));
    }

    /** Small, since a merge holds one of each run. */
    private int blockRows() {
        return rowsIn(workspace.batchBytes() / 8);
    }

    private void spillRun() throws IOException {
        if (!chunks.isEmpty()) {
            List<SpillFile.Block> run = new ArrayList<>();
            drain(blockRows(), false, batch -> run.add(spill.write(batch)));
            runs.add(run);
        }
    }

    private void drain(int batchRows, boolean keepsRows, BatchSink sink) throws IOException {
        int[] sizes = chunks.stream().mapToInt(Batch::rowCount).toArray();
        int[] order = RadixSort.order(keys, sizes, workspace.workers());
        if (!keepsRows) {
            keys.clear();
        }
        int[] sources = new int[Math.min(batchRows, order.length)];
        int[] rows = new int[sources.length];
        for (int from = 0; from < order.length; from += batchRows) {
            int count = Math.min(batchRows, order.length - from);
            for (int i = 0; i < count; i++) {
                sources[i] = order[from + i] >>> Intake.ROW_BITS;
                rows[i] = order[from + i] & (Intake.MAX_ROWS - 1);
            }
            sink.accept(Gather.of(sources, rows, count).from(chunks, workspace.workers()));
        }
        if (!keepsRows) {
            chunks.clear();
            account.release(account.held());
        }
    }

    @Override
    public long bytes() {
        return rowBytes;
    }

    @Override
    public void replay(BatchSink sink) throws IOException {
        passOn(true, sink);
    }

    @Override
    public void finish(BatchSink sink) throws IOException {
        passOn(false, sink);
    }

    private void passOn(boolean keepsRows, BatchSink sink) throws IOException {
        seal();
        if (runs.isEmpty()) {
            if (rowCount > 0) {
                drain(rowsIn(workspace.batchBytes()), keepsRows, sink);
            }
            return;
        }
        spillRun();
        // A block in memory, with its keys, takes up to three times its bytes in the file.
        long perRun = 3L
                * runs.stream()
                        .flatMap(List::stream)
                        .mapToInt(SpillFile.Block::length)
                        .max()
                        .orElseThrow();
        int atOnce = (int) Math.max(2, Math.min(runs.size(), workspace.room(0) / perRun));
        account.reserve(atOnce * perRun, "Merging sorted rows");
        while (runs.size() > atOnce) {
            List<List<SpillFile.Block>> longer = new ArrayList<>();
            for (int from = 0; from < runs.size(); from += atOnce) {
                List<SpillFile.Block> run = new ArrayList<>();
                new Merge(spill, runs.subList(from, Math.min(runs.size(), from + atOnce)), encoder)
                        .into(batch -> run.add(spill.write(batch)), blockRows(), workspace.workers());
                longer.add(run);
            }
            runs = longer;
        }
        new Merge(spill, runs, encoder).into(sink, rowsIn(workspace.batchBytes()), workspace.workers());
        account.release(atOnce * perRun);
    }

    @Override
    public void close() throws IOException {
        chunks.clear();
        keys.clear();
        account.close();
        spill.close();
    }
}
