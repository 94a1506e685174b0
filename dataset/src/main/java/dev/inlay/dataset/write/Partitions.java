package dev.inlay.dataset.write;

import dev.inlay.dataset.commit.Transaction;
import dev.inlay.vector.Batch;
import dev.inlay.writer.sort.Jobs;
import dev.inlay.writer.sort.PartitionBuffer;
import dev.inlay.writer.sort.RowOrder;
import dev.inlay.writer.sort.Sorter;
import dev.inlay.writer.sort.Workspace;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes rows to the files of their partitions. They wait in a shared buffer, and each partition is written in one go at
 * the end, so its files are as large as they can be. Only the few that fill the buffer are written sooner, and
 * all of them while there are so few that each can have an open file.
 */
final class Partitions implements Closeable {
    /** Beyond one for each thread. */
    private static final int MAX_OPEN_FILES = 16;

    /** Rows of this size in memory make a row group, or a file, that is not tiny. */
    private static final long WORTH_WRITING = 16 << 20;

    /** In less memory, open files would have to end their row groups early. */
    private static final long ROOM_FOR_OPEN_FILES = MAX_OPEN_FILES * (8L << 20);

    private final WritePlan plan;
    private final Transaction transaction;
    private final Router router;
    private final RowOrder order;
    private final Workspace workspace;
    private final List<FileSeries> series = new ArrayList<>();

    /** Null where rows need not wait: without partitions, and unless their order takes two passes. */
    private final @Nullable PartitionBuffer buffer;

    private final @Nullable Sorter sorter;

    /** Whether rows still go on to open files at short intervals. Encoded, they take far less memory to hold. */
    private boolean passing;

    Partitions(WritePlan plan, Transaction transaction, Router router) {
        this.plan = plan;
        this.transaction = transaction;
        this.router = router;
        this.order = plan.rules.order();
        this.workspace = plan.rules.workspace();
        boolean waits = !plan.keys.isEmpty() || order.interleaved();
        this.buffer = waits ? new PartitionBuffer(plan.fileSchema, workspace) : null;
        this.passing = order.isArrival() && workspace.bytes() >= ROOM_FOR_OPEN_FILES;
        this.sorter = waits || order.isArrival() ? null : order.sorter(plan.fileSchema, workspace);
    }

    /** @param partitionOf what the router made of the batch */
    void add(Batch batch, int[] partitionOf) throws IOException {
        List<String> folders = router.folders();
        while (series.size() < folders.size()) {
            series.add(new FileSeries(transaction, folders.get(series.size()), "", plan.fileSchema, plan.rules));
        }
        if (buffer != null) {
            buffer.add(plan.stored(batch), partitionOf, folders.size(), () -> writeLargest(buffer));
            if (passing) {
                passOn(buffer);
            }
        } else {
            (sorter == null ? series.get(0) : sorter).accept(plan.stored(batch));
        }
    }

    private void passOn(PartitionBuffer rows) throws IOException {
        if (series.size() > MAX_OPEN_FILES || workspace.budget().isTight()) {
            // A file that gets no more rows would keep its memory.
            passing = false;
            for (FileSeries files : series) {
                files.pause();
            }
        } else if (rows.heldBytes() >= WORTH_WRITING) {
            Jobs.run(
                    all().boxed().toList(),
                    rows::bytes,
                    workspace,
                    (partition, share) -> rows.replay(partition, share.workers(), series.get(partition)));
            rows.dropSealed();
        }
    }

    /** Saves the largest partitions the way through the spill file. */
    private void writeLargest(PartitionBuffer rows) throws IOException {
        if (!order.isArrival()) {
            return;
        }
        List<Integer> open = all().filter(p -> series.get(p).isOpen()).boxed().toList();
        List<Integer> chosen = new ArrayList<>();
        List<Integer> waiting = new ArrayList<>();
        all().filter(p -> rows.bytes(p) >= WORTH_WRITING).forEach(p -> (open.contains(p) ? chosen : waiting).add(p));
        waiting.sort(Comparator.<Integer>comparingLong(rows::bytes).reversed());
        int room = MAX_OPEN_FILES - open.size();
        for (int partition : open) {
            // One that got no rows since the last time has most likely had all of them.
            if (room < waiting.size() && rows.bytes(partition) == 0) {
                series.get(partition).endFile();
                room++;
            }
        }
        chosen.addAll(waiting.subList(0, Math.min(room, waiting.size())));
        Jobs.run(chosen, rows::bytes, workspace, (partition, share) -> {
            FileSeries files = series.get(partition);
            rows.replay(partition, share.workers(), files);
            files.pause();
        });
        chosen.forEach(rows::drop);
    }

    private IntStream all() {
        return IntStream.range(0, series.size());
    }

    /** Finishes every file, and returns the folders that got any. */
    Set<String> finish() throws IOException {
        if (buffer != null) {
            buffer.seal();
            PartitionBuffer rows = buffer;
            // Files that are open have their last row group to finish, which is work for all threads too.
            List<Integer> left = all().filter(
                            p -> rows.bytes(p) > 0 || series.get(p).isOpen())
                    .boxed()
                    .toList();
            Jobs.run(left, rows::bytes, rows.rest(workspace), (partition, share) -> {
                FileSeries files = series.get(partition);
                files.expect(rows.rowCount(partition), share.workers());
                order.apply(plan.fileSchema, sink -> rows.replay(partition, share.workers(), sink), share, files);
                files.endFile();
            });
        } else if (sorter != null && !series.isEmpty()) {
            sorter.finish(series.get(0));
        }
        Set<String> written = new HashSet<>();
        for (int partition = 0; partition < series.size(); partition++) {
            series.get(partition).endFile();
            if (series.get(partition).fileCount() > 0) {
                written.add(router.folders().get(partition));
            }
        }
        return written;
    }

    @Override
    public void close() throws IOException {
        List<FileSeries> open = series.stream().filter(FileSeries::isOpen).toList();
        try (buffer;
                sorter) {
            close(open);
        }
    }

    private static void close(List<FileSeries> files) throws IOException {
        if (!files.isEmpty()) {
            try (FileSeries first = files.get(0)) {
                close(files.subList(1, files.size()));
            }
        }
    }
}
