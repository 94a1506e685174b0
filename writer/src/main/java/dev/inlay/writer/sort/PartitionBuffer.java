package dev.inlay.writer.sort;

import dev.inlay.MemoryBudget;
import dev.inlay.concurrent.Workers;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.Gather;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The rows of many partitions, each in order of arrival. They share chunks in which a partition's rows lie together, so
 * a partition costs next to nothing. Different partitions may be read at the same time.
 */
public final class PartitionBuffer implements Closeable {
    private static final int BATCH_ROWS = 1 << 14;

    /** However unevenly bytes are spread over rows, a batch drawn from chunks of this size fits an array. */
    private static final long MAX_SOURCE_BYTES = 1 << 30;

    private record Chunk(Batch rows, long bytes) {
        long bytesOf(int count) {
            return bytes * count / rows.rowCount();
        }
    }

    /** The rows of one partition: first the spilled ones, then those in chunks. */
    private static final class Rows {
        final List<SpillFile.Block> spilled = new ArrayList<>();

        /** Triples of chunk, first row and end. */
        int[] slices = {};

        int used;
        long bytes;
        long count;

        void add(int chunk, int from, int to) {
            slices = used == slices.length ? Arrays.copyOf(slices, Math.max(6, 2 * used)) : slices;
            slices[used++] = chunk;
            slices[used++] = from;
            slices[used++] = to;
            count += to - from;
        }
    }

    private final Schema schema;
    private final Workspace workspace;
    private final MemoryBudget.Account account;
    private final SpillFile spill;
    private final Intake intake;
    private final List<Chunk> chunks = new ArrayList<>();
    private final List<Rows> partitions = new ArrayList<>(List.of(new Rows()));

    /** The partition of each row in the intake. */
    private int[] owners = {};

    /** An empty buffer, which spills what the workspace has no room for. */
    public PartitionBuffer(Schema schema, Workspace workspace) {
        this.schema = schema;
        this.workspace = workspace;
        this.account = workspace.budget().open();
        this.spill = new SpillFile(schema, workspace.spillFolder());
        this.intake = new Intake(schema, workspace);
    }

    /** What to do once memory is full, before the rest is spilled. */
    public interface Overflow {
        /** May write out some partitions, and {@linkplain #drop drop} them. */
        void run() throws IOException;
    }

    /** Copies a batch whose row {@code i} belongs to {@code partitionOf[i]}, which is below {@code partitionCount}. */
    public void add(Batch batch, int[] partitionOf, int partitionCount, Overflow overflow) throws IOException {
        while (partitions.size() < partitionCount) {
            partitions.add(new Rows());
        }
        for (int from = 0, step = intake.step(batch); from < batch.rowCount(); ) {
            int held = intake.rowCount();
            int to = intake.add(batch, from, step);
            owners = owners.length < intake.rowCount() ? Arrays.copyOf(owners, 2 * intake.rowCount()) : owners;
            System.arraycopy(partitionOf, from, owners, held, to - from);
            from = to;
            if (intake.isFull()) {
                seal();
                if (workspace.isFull(account.held())) {
                    overflow.run();
                    spill();
                }
            }
        }
    }

    /** Copies a batch whose rows all belong to one partition. */
    public void add(Batch batch, int partition) throws IOException {
        int[] partitionOf = new int[batch.rowCount()];
        Arrays.fill(partitionOf, partition);
        add(batch, partitionOf, partition + 1, () -> {});
    }

    /** One more than the highest partition that has got rows, and at least 1. */
    public int partitionCount() {
        return partitions.size();
    }

    /** Makes every row added so far ready for {@link #rowsOf}. */
    public void seal() throws IOException {
        int count = intake.rowCount();
        if (count == 0) {
            return;
        }
        int[] next = new int[partitions.size() + 1];
        for (int row = 0; row < count; row++) {
            next[owners[row] + 1]++;
        }
        for (int partition = 1; partition < next.length; partition++) {
            next[partition] += next[partition - 1];
        }
        int[] order = new int[count];
        for (int row = 0; row < count; row++) {
            order[next[owners[row]]++] = row;
        }
        Batch rows = intake.take(order, workspace.workers());
        Chunk chunk = new Chunk(rows, rows.byteCount());
        long booked = chunk.bytes();
        for (int partition = 0, from = 0; partition < partitions.size(); from = next[partition++]) {
            if (next[partition] > from) {
                partitions.get(partition).add(chunks.size(), from, next[partition]);
                partitions.get(partition).bytes += chunk.bytesOf(next[partition] - from);
                booked += 6 * Integer.BYTES;
            }
        }
        account.reserve(booked, "Buffering rows for their partitions");
        chunks.add(chunk);
    }

    /** About how much memory the partition's rows would take; 0 only if there are none. */
    public long bytes(int partition) {
        return partitions.get(partition).bytes;
    }

    /** About how much memory the rows of all partitions would take. */
    public long bytes() {
        return partitions.stream().mapToLong(rows -> rows.bytes).sum();
    }

    /** How many sealed rows the partition has. */
    public long rowCount(int partition) {
        return partitions.get(partition).count;
    }

    /** The memory that the sealed rows take. */
    public long heldBytes() {
        return account.held();
    }

    /** The part of {@code whole} that is left beside this buffer. */
    public Workspace rest(Workspace whole) {
        return whole.withBytes(Math.max(whole.bytes() / 4, whole.bytes() - account.held()));
    }

    /** The sealed rows of a partition, which these threads gather each time that they are read. */
    public BatchSource rowsOf(int partition, Workers workers) {
        return new BatchSource() {
            @Override
            public Schema schema() {
                return schema;
            }

            @Override
            public void forEachBatch(BatchSink sink) throws IOException {
                for (SpillFile.Block block : partitions.get(partition).spilled) {
                    sink.accept(spill.read(block));
                }
                replayChunks(partitions.get(partition), workers, sink);
            }
        };
    }

    private void replayChunks(Rows rows, Workers workers, BatchSink sink) throws IOException {
        long maxBytes = workspace.batchBytes() / workspace.workers().threads();
        for (int first = 0, end = 0; first < rows.used; first = end) {
            List<Batch> batches = new ArrayList<>();
            int count = 0;
            for (long bytes = 0, sourceBytes = 0;
                    end < rows.used && count < BATCH_ROWS && bytes < maxBytes && sourceBytes < MAX_SOURCE_BYTES;
                    end += 3) {
                Chunk chunk = chunks.get(rows.slices[end]);
                int length = rows.slices[end + 2] - rows.slices[end + 1];
                batches.add(chunk.rows());
                count += length;
                bytes += chunk.bytesOf(length);
                sourceBytes += chunk.bytes();
            }
            int[] froms = new int[batches.size()];
            int[] tos = new int[froms.length];
            for (int i = 0; i < froms.length; i++) {
                froms[i] = rows.slices[first + 3 * i + 1];
                tos[i] = rows.slices[first + 3 * i + 2];
            }
            sink.accept(Gather.ofRanges(froms, tos).from(batches, workers));
        }
    }

    /** Forgets the rows that a partition has so far. */
    public void drop(int partition) {
        partitions.set(partition, new Rows());
    }

    /** Forgets the rows that all partitions have so far. */
    public void dropSealed() {
        partitions.replaceAll(any -> new Rows());
        releaseChunks();
    }

    private void spill() throws IOException {
        Workers single = workspace.perThread().workers();
        workspace.workers().forEach(partitions.size(), partition -> {
            Rows rows = partitions.get(partition);
            replayChunks(rows, single, batch -> rows.spilled.add(spill.write(batch)));
            rows.slices = new int[0];
            rows.used = 0;
        });
        releaseChunks();
    }

    private void releaseChunks() {
        chunks.clear();
        account.release(account.held());
    }

    @Override
    public void close() throws IOException {
        chunks.clear();
        account.close();
        spill.close();
    }
}
