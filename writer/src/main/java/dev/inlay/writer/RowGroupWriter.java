package dev.inlay.writer;

import dev.inlay.InvalidValueException;
import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.concurrent.JobQueue;
import dev.inlay.format.footer.ThriftColumnChunk;
import dev.inlay.io.InputFile;
import dev.inlay.io.OutputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.RowGroup;
import dev.inlay.schema.Column;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.writer.column.EncodedChunk;
import dev.inlay.writer.column.Pipeline;
import dev.inlay.writer.input.ColumnRows;
import dev.inlay.writer.internal.FileControl;
import dev.inlay.writer.internal.LifeCycle;
import dev.inlay.writer.internal.LifeCycle.Step;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The writer of one file: what it accepts, and when its row groups end. */
final class RowGroupWriter implements BatchWriter, FileControl {
    private final FilePlan plan;
    private final String name;
    private final RowGroupOutput output;
    private final MemoryBudget budget;
    private final MemoryBudget.Account account;
    private final JobQueue.Job job;
    private final Pipeline pipeline;
    private final SortOrderCheck sortOrder;
    private final LifeCycle life;

    /** Null once the writer has ended, in whatever way. */
    private @Nullable RowGroupBuffer buffer;

    private boolean published;
    private long rowCount;

    /** The last size that {@link #hasReached} was asked about, and the total weight at which to measure again. */
    private long watchedSize;

    private long nextMeasure;

    RowGroupWriter(FilePlan plan, OutputFile file) throws IOException {
        this.plan = plan;
        this.name = file.name();
        this.output = new RowGroupOutput(plan, file);
        this.budget = plan.options.memoryBudget();
        this.account = budget.open();
        this.job = JobQueue.SHARED.openWriter(account);
        this.pipeline = new Pipeline(plan.workers, account);
        this.buffer = new RowGroupBuffer(plan, pipeline);
        this.sortOrder =
                new SortOrderCheck(plan.sortOrder, plan.validator.schema().columns());
        this.life = new LifeCycle(name, budget, this::release);
    }

    @Override
    public Schema schema() {
        return plan.schema;
    }

    @Override
    public void write(Batch batch) throws IOException {
        life.call(() -> {
            ColumnRows[] leaves = accept(batch);
            orFail(inTurn(leaves, batch.rowCount(), () -> add(buffer(), leaves, batch.rowCount())));
        });
    }

    private ColumnRows[] accept(Batch batch) {
        try {
            ColumnRows[] leaves = plan.validator.validate(batch);
            sortOrder.add(leaves, batch.rowCount(), rowCount);
            return leaves;
        } catch (InvalidValueException e) {
            throw e.at(name);
        }
    }

    private void add(RowGroupBuffer group, ColumnRows[] leaves, int rows) throws IOException {
        pipeline.check();
        output.check();
        for (int from = 0; from < rows; ) {
            int end = group.add(leaves, from, rows, stepWeight());
            rowCount += end - from;
            if (end == from || group.hasAllRows()) {
                flush(group, true);
            }
            if (budget.isTight() && account.held() > fairShare()) {
                shrink(group);
            }
            from = end;
        }
    }

    /**
     * What this writer may hold although the budget is tight, so that others cannot force tiny row groups on it. It is
     * less once the budget runs low, so that a few hundred such shares fit in what is left.
     */
    private long fairShare() {
        long limit = budget.limit();
        long tightAbove = budget.used() + budget.headroom();
        long share = limit / (budget.used() > tightAbove / 2 * 3 ? 2048 : 512);
        return Math.min(limit / 4, Math.max(share, 1024L * plan.columns.size()));
    }

    /** How much is copied between two looks at the budget. A copy takes up to eight times its weight. */
    private long stepWeight() {
        return budget.isTight() ? fairShare() / 8 : Math.max(fairShare() / 8, (budget.limit() - budget.used()) / 32);
    }

    private void shrink(RowGroupBuffer group) throws IOException {
        output.await();
        long rows = group.rows();
        group.trim();
        if (rows > 0 && budget.isTight() && account.held() > fairShare() / 2) {
            List<EncodedChunk> chunks = group.finish();
            group.trim();
            output.write(rows, chunks, false);
        }
    }

    /** Has a step that adds these rows, or may end a row group, wait until the heap has room for its working memory. */
    private Step inTurn(ColumnRows[] leaves, int rows, Step step) {
        return () -> {
            if (JobQueue.SHARED.hasSeveralJobs()) {
                job.awaitTurn(0, workingBytes(leaves, rows));
            }
            try {
                step.run();
            } finally {
                job.endTurn();
            }
        };
    }

    /**
     * Ending a row group can double what is held, for its dictionaries. Rows are copied a step at a time, but never less
     * than one, and encoding takes room for a few pages.
     */
    private long workingBytes(ColumnRows[] leaves, int rows) {
        long weight = 0;
        for (ColumnRows leaf : leaves) {
            weight += leaf.weight(0, rows);
        }
        long held = account.held();
        long copied = 8 * Math.min(weight, stepWeight()) + 3 * weight / Math.max(1, rows);
        return 2 * held + copied + 4 * JobQueue.SHARED.footprint(Math.min(held + weight, plan.options.pageBytes()));
    }

    private Step endingRowGroup() {
        return inTurn(new ColumnRows[0], 0, () -> flush(buffer(), false));
    }

    private void flush(RowGroupBuffer group, boolean inBackground) throws IOException {
        long rows = group.rows();
        if (rows > 0) {
            output.write(rows, group.finish(), inBackground);
        }
    }

    @Override
    public void commit() throws IOException {
        life.commit(naming(endingRowGroup()), () -> {
            output.commit();
            published = true;
        });
    }

    @Override
    public void abort() throws IOException {
        life.abort();
    }

    @Override
    public void close() throws IOException {
        life.close(rowCount);
    }

    private RowGroupBuffer buffer() {
        life.checkOpen();
        return Objects.requireNonNull(buffer);
    }

    private void orFail(Step step) throws IOException {
        life.orFail(naming(step));
    }

    private Step naming(Step step) {
        return () -> {
            try {
                step.run();
            } catch (LimitExceededException e) {
                throw e.at(name);
            }
        };
    }

    private void release() throws IOException {
        buffer = null;
        try (account) {
            job.close();
            pipeline.cancel();
            if (!published) {
                output.abort();
            }
        }
    }

    @Override
    public long rowCount() {
        return rowCount;
    }

    @Override
    public long writtenBytes() {
        return output.size();
    }

    @Override
    public long bufferedBytes() {
        return account.held();
    }

    @Override
    public boolean hasReached(long fileBytes) throws IOException {
        RowGroupBuffer group = buffer();
        if (output.size() >= fileBytes - fileBytes / 8) {
            return true;
        } else if (fileBytes == watchedSize && group.totalWeight() < nextMeasure) {
            return false;
        }
        life.call(() -> orFail(() -> {
            long room = group.roomBelow(fileBytes - output.size());
            watchedSize = fileBytes;
            nextMeasure = group.totalWeight() + Math.min(room, Long.MAX_VALUE / 2);
        }));
        return nextMeasure == group.totalWeight();
    }

    @Override
    public void endRowGroup() throws IOException {
        life.call(() -> orFail(() -> {
            RowGroupBuffer group = buffer();
            endingRowGroup().run();
            output.await();
            group.trim();
        }));
    }

    @Override
    public boolean canAppend(RowGroup group) {
        List<Column> columns = plan.validator.schema().columns();
        List<ColumnChunk> chunks = group.chunks();
        boolean fits = chunks.size() == columns.size();
        for (int i = 0; fits && i < chunks.size(); i++) {
            fits = ThriftColumnChunk.of(chunks.get(i)).isCopyable()
                    && chunks.get(i).column().equals(columns.get(i));
        }
        return fits;
    }

    @Override
    public void append(InputFile source, RowGroup group) throws IOException {
        if (group.rowCount() == 0) {
            return;
        } else if (!canAppend(group)) {
            throw new IllegalArgumentException(group + " cannot be copied into " + name + " without being decoded");
        }
        endRowGroup();
        life.call(() -> orFail(() -> {
            output.copy(source, group);
            rowCount += group.rowCount();
            nextMeasure = 0;
        }));
    }
}
