package dev.inlay.cli.convert;

import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Progress;
import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.source.Inputs;
import dev.inlay.cli.source.SourceFile;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.Footer;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Column;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parquet files, with the key/value metadata and the bloom filters that a rewrite must keep. */
final class ParquetSource implements Source {
    /** Spark's marks for dates in the Julian calendar. */
    private static final String CALENDAR_KEYS = "org.apache.spark.legacy";

    static final String PARTITIONS_KEY = "inlay.partition.schema";

    /** What a dataset's writer records of its folders and its order, which are now others. */
    private static final Set<String> LAYOUT_KEYS = Set.of(PARTITIONS_KEY, "inlay.zorder");

    private final Scan scan;
    private final Shell shell;
    private final Map<String, @Nullable String> keyValues = new LinkedHashMap<>();
    private final Set<String> disputedKeys = new LinkedHashSet<>();
    private final Set<ColumnPath> bloomFilters = new LinkedHashSet<>();
    private List<String> columns = List.of();
    private long rowCount;

    ParquetSource(Inputs inputs, boolean hasSchema, Shell shell) throws IOException {
        this.shell = shell;
        scan = inputs.scan(shell);
        boolean first = true;
        for (SourceFile source : inputs.files(shell)) {
            try (InputFile file = source.open()) {
                FileMetadata footer = Footer.read(file);
                if (footer.hasUnknownAnnotations() && !hasSchema) {
                    throw new CommandException(file.name() + " has a logical type that Inlay does not know and would"
                            + " lose; pass the output of 'inlay schema' as --schema to accept that");
                }
                add(footer, first);
                first = false;
            }
        }
    }

    private void add(FileMetadata footer, boolean first) {
        rowCount += footer.rowCount();
        if (first) {
            keyValues.putAll(footer.keyValues());
            columns = footer.schema().fields().stream().map(Field::name).toList();
        }
        Set<String> keys = new LinkedHashSet<>(keyValues.keySet());
        keys.addAll(footer.keyValues().keySet());
        keys.removeAll(LAYOUT_KEYS);
        keyValues.keySet().removeAll(LAYOUT_KEYS);
        for (String key : keys) {
            if (keyValues.containsKey(key) != footer.keyValues().containsKey(key)
                    || !Objects.equals(keyValues.get(key), footer.keyValues().get(key))) {
                if (key.startsWith(CALENDAR_KEYS)) {
                    throw new CommandException(footer.fileName() + " differs from the files before it in " + key
                            + ", so their early dates are in different calendars; convert them apart");
                }
                disputedKeys.add(key);
                keyValues.remove(key);
            }
        }
        for (RowGroup group : footer.rowGroups()) {
            for (ColumnChunk chunk : group.chunks()) {
                if (chunk.bloomFilterRange() != null) {
                    bloomFilters.add(chunk.column().path());
                }
            }
        }
    }

    @Override
    public Schema schema() {
        return scan.schema();
    }

    @Override
    public void writeTo(Sink sink) throws IOException {
        try (BatchReader batches = scan.batches();
                Progress progress = shell.progress("Converting", rowCount, Progress.Unit.ROWS)) {
            for (Batch batch : batches) {
                sink.write(batch);
                progress.advance(batch.rowCount());
            }
        }
    }

    @Override
    public Inheritance inheritance() {
        List<ColumnPath> filtered = schema().columns().stream()
                .filter(column ->
                        bloomFilters.contains(column.path()) && column.type().kind() != Kind.BOOLEAN)
                .map(Column::path)
                .toList();
        return new Inheritance(keyValues, filtered, columns, true);
    }

    @Override
    public List<String> notes() {
        return disputedKeys.stream()
                .map(key -> "The metadata '" + key + "' is left out, because the files disagree on it")
                .toList();
    }
}
