package dev.inlay.dataset;

import dev.inlay.dataset.commit.OffsetRanges;
import dev.inlay.dataset.commit.StoredOffsets;
import dev.inlay.dataset.sink.SinkLoop;
import dev.inlay.dataset.write.TypeChoice;
import dev.inlay.record.ObjectModel;
import dev.inlay.writer.WrittenFile;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The writes of a sink. Each is an ordinary append, which takes over what the one before it knew of the folder. */
final class AppendSeries implements SinkLoop.Output {
    private final DatasetWriter target;
    private final ObjectModel<?> model;
    private final RecordSink.Listener listener;
    private @Nullable DatasetBatchWriter writer;
    private Save.@Nullable Precedent precedent;
    private volatile Map<String, Long> offsets = Map.of();

    AppendSeries(DatasetWriter target, ObjectModel<?> model, RecordSink.Listener listener) {
        this.target = target;
        this.model = model;
        this.listener = listener;
    }

    /** Begins the first write, so that whatever is wrong with the settings shows now, and reads the offsets. */
    StoredOffsets begin() throws IOException {
        StoredOffsets stored = StoredOffsets.settled(writer().scope.storage());
        offsets = Collections.unmodifiableMap(stored.nextOffsets());
        return stored;
    }

    /** Any thread may ask. */
    Map<String, Long> offsets() {
        return offsets;
    }

    @Override
    public DatasetBatchWriter writer() throws IOException {
        if (writer == null) {
            writer = target.begin(model.schema(), new LinkedHashMap<>(model.metadata()), precedent);
            TypeChoice types = writer.save.types();
            if (types != null) {
                types.checkAnyValueFits();
            }
        }
        return writer;
    }

    @Override
    public void commit(List<StoredOffsets.Change> changes) throws IOException {
        DatasetBatchWriter due = writer();
        due.store(changes);
        List<WrittenFile> files = due.commit();
        writer = null;
        precedent = due.save.precedent();
        Map<String, Long> next = new TreeMap<>(offsets);
        changes.forEach(change ->
                next.put(change.source(), OffsetRanges.parse(change.to()).next()));
        offsets = Collections.unmodifiableMap(next);
        listener.committed(files, offsets);
    }

    @Override
    public void close() throws IOException {
        if (writer != null) {
            writer.abort();
        }
    }
}
