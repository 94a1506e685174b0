package dev.inlay.dataset;

import static java.util.Objects.requireNonNull;

import dev.inlay.concurrent.IoThreads;
import dev.inlay.dataset.commit.StoredOffsets;
import dev.inlay.dataset.sink.SinkLoop;
import dev.inlay.dataset.sink.SinkQueue;
import dev.inlay.dataset.sink.SourceOffsets;
import dev.inlay.dataset.sink.Stripes;
import dev.inlay.dataset.write.WritePlan;
import dev.inlay.record.ObjectModel;
import dev.inlay.vector.Utf8;
import dev.inlay.writer.WriteOptions;
import dev.inlay.writer.WrittenFile;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Appends records to a dataset without end, and commits them by size or by age. Any number of threads may use it. It has a
 * daemon thread of its own, so it must be closed. After a failure on that thread, every call throws an {@link IOException}
 * with that cause, and the dataset holds what was committed.
 *
 * <pre>{@code
 * try (RecordSink<Event> sink = DatasetWriter.to(folder).sink(Event.class, 128 << 20, Duration.ofMinutes(5))) {
 *     sink.write(event);
 * }
 * }</pre>
 */
public final class RecordSink<T> implements Closeable {
    /** Hears of each commit, in order, on the sink's thread. */
    @FunctionalInterface
    public interface Listener {
        /**
         * Called once readers see the files. It must not write to, commit or close the sink, and fails it by throwing.
         *
         * @param offsets what {@link RecordSink#offsets()} now gives
         */
        void committed(List<WrittenFile> files, Map<String, Long> offsets) throws IOException;
    }

    private final AppendSeries appends;
    private final StoredOffsets stored;
    private final Map<String, SourceOffsets> sources = new ConcurrentHashMap<>();
    private final SinkQueue queue;
    private final Stripes<T> stripes;
    private final Thread thread;
    private final AtomicBoolean ended = new AtomicBoolean();

    private RecordSink(AppendSeries appends, ObjectModel<T> model, long maxBytes, Duration maxAge) throws IOException {
        this.appends = appends;
        this.stored = appends.begin();
        WritePlan plan = appends.writer().plan;
        WriteOptions options = plan.rules.options();
        long batchBytes = Stripes.batchBytes(options, maxBytes);
        this.queue = new SinkQueue(
                appends.writer().scope.name(),
                batchBytes,
                maxBytes,
                TimeUnit.NANOSECONDS.convert(maxAge),
                options.memoryBudget());
        this.stripes = new Stripes<>(model, plan, batchBytes, queue);
        this.thread = IoThreads.daemon(new SinkLoop(stripes, queue, sources.values(), appends, maxBytes));
    }

    static <T> RecordSink<T> open(
            DatasetWriter target, ObjectModel<T> model, long maxBytes, Duration maxAge, Listener listener)
            throws IOException {
        if (maxBytes < 1 || maxAge.isNegative() || maxAge.isZero()) {
            throw new IllegalArgumentException(
                    "A sink's size and age must be positive, not " + maxBytes + " and " + maxAge);
        }
        AppendSeries appends = new AppendSeries(target, model, requireNonNull(listener, "listener"));
        try {
            RecordSink<T> sink = new RecordSink<>(appends, model, maxBytes, maxAge);
            sink.thread.setName("inlay-sink");
            sink.thread.start();
            return sink;
        } catch (Throwable e) {
            try (appends) {
                throw e;
            }
        }
    }

    /**
     * Copies the record's values, so it may change as soon as this returns. Waits while the storage is behind.
     *
     * @throws dev.inlay.InvalidValueException if one does not fit; no part is written, and the sink stays usable
     * @throws java.io.InterruptedIOException if the wait is interrupted, which does no more harm than that
     */
    public void write(T record) throws IOException {
        checkCaller();
        stripes.write(record, null, null, 0, 0);
    }

    /**
     * A source of records, such as a partition of a topic, whose offsets are committed together with their rows.
     *
     * @param firstOffset where it begins, if nothing is stored under this name and it was not asked for before
     */
    public Source<T> source(String name, long firstOffset) {
        if (firstOffset < 0 || name.isEmpty() || name.contains("\n")) {
            throw new IllegalArgumentException("A source needs a name of one line and an offset of 0 or more, not '"
                    + name + "' and " + firstOffset);
        }
        // This throws now, and not at a commit, for a name that has no UTF-8 form.
        Utf8.encode(name);
        return new Source<>(
                this,
                sources.computeIfAbsent(
                        name, any -> new SourceOffsets(name, stored.sources().get(name), firstOffset)));
    }

    /**
     * For each source of the dataset, the lowest offset that is not committed: as stored when this sink was opened, and
     * moved on by its own commits.
     */
    public Map<String, Long> offsets() {
        return appends.offsets();
    }

    /** Commits all that was written before this call, if anything, and waits for that. The sink stays open. */
    public void commit() throws IOException {
        checkCaller();
        queue.commit();
    }

    /** Ends the sink, and drops the rows whose commit has not begun. Does nothing once the sink is closed. */
    public void abort() {
        checkCaller();
        ended.set(true);
        queue.stop(true);
    }

    /** Commits what is left and waits for that, even if interrupted. The first call throws if the sink has failed. */
    @Override
    public void close() throws IOException {
        checkCaller();
        // This comes before the wait, so that an abort in the meantime cannot hide a failure of the last commit.
        boolean first = !ended.getAndSet(true);
        queue.stop(false);
        if (first) {
            queue.checkFailure();
        }
    }

    private void checkCaller() {
        if (Thread.currentThread().equals(thread)) {
            throw new IllegalStateException("A listener cannot use its sink, which is waiting for it to return");
        } else if (stripes.isWriting()) {
            throw new IllegalStateException(
                    "An accessor or a converter cannot use the sink that is writing its record");
        }
    }

    /**
     * Writes records together with their offsets. Any threads may write any offsets in any order, but each offset once: one
     * that is neither written nor skipped holds the stored offset back. Offsets that an earlier sink has committed are
     * ignored, so a replay from {@link #start()} repeats no row.
     */
    public static final class Source<T> {
        private final RecordSink<T> sink;
        private final SourceOffsets offsets;

        private Source(RecordSink<T> sink, SourceOffsets offsets) {
            this.sink = sink;
            this.offsets = offsets;
        }

        /** The offset to read from: the lowest that was not committed when the sink was opened. */
        public long start() {
            return offsets.start();
        }

        /**
         * As {@link RecordSink#write}, for the record at this offset. If it is refused, the offset stays open.
         *
         * @return false if the record is ignored, since an earlier sink has committed it
         * @throws IllegalArgumentException if this sink has had the offset already, or it lies before the first
         */
        public boolean write(T record, long offset) throws IOException {
            sink.checkCaller();
            return sink.stripes.write(record, null, offsets, offset, offset + 1);
        }

        /**
         * Writes all the records that the offsets from {@code from} up to {@code to} give, or none. They go into one commit.
         *
         * @return false if the records are ignored, since an earlier sink has committed all these offsets
         * @throws IllegalArgumentException if it has committed only some, or this sink has had any of them
         */
        public boolean writeAll(Collection<? extends T> records, long from, long to) throws IOException {
            sink.checkCaller();
            return sink.stripes.write(null, requireNonNull(records, "records"), offsets, from, to);
        }

        /** Says that the offsets from {@code from} up to {@code to} have no rows. */
        public void skip(long from, long to) throws IOException {
            if (from != to) {
                writeAll(List.of(), from, to);
            }
        }
    }
}
