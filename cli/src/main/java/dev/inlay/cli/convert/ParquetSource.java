package dev.inlay.cli.convert;

import dev.inlay.InvalidValueException;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Progress;
import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.source.Inputs;
import dev.inlay.dataset.rewrite.FooterMerge;
import dev.inlay.dataset.rewrite.FooterSummary;
import dev.inlay.dataset.rewrite.Int96Columns;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.FileMetadata;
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
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Parquet files, with the key/value metadata and the bloom filters that a rewrite must keep. */
final class ParquetSource implements Source {
    static final String PARTITIONS_KEY = "inlay.partition.schema";

    private final Scan scan;
    private final Shell shell;
    private final FooterMerge footers;
    private final Set<ColumnPath> bloomFilters = new LinkedHashSet<>();
    private final long rowCount;

    /** @param keepsPositions whether the rows go into one file in their order */
    ParquetSource(Inputs inputs, boolean hasSchema, boolean keepsPositions, Shell shell) throws IOException {
        this.shell = shell;
        scan = inputs.scanAsStored(shell);
        List<FooterSummary> files = new ArrayList<>();
        scan.forEachFooter(footer -> {
            if (footer.hasUnknownAnnotations() && !hasSchema) {
                throw new CommandException(footer.fileName() + " has a logical type that Inlay does not know and would"
                        + " lose; pass the output of 'inlay schema' as --schema to accept that");
            }
            files.add(FooterSummary.of(footer));
            addBloomFilters(footer);
        });
        rowCount = files.stream().mapToLong(FooterSummary::rowCount).sum();
        footers = FooterMerge.of(files, scan.schema(), keepsPositions);
    }

    private void addBloomFilters(FileMetadata footer) {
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
        return footers.schema();
    }

    @Override
    public Schema writableSchema(Predicate<String> isDeclared) throws IOException {
        try {
            List<Field> fields =
                    new ArrayList<>(Int96Columns.asTimestamps(scan, isDeclared).fields());
            fields.addAll(
                    schema().fields().subList(fields.size(), schema().fields().size()));
            return Schema.of(fields).withName(schema().name());
        } catch (InvalidValueException e) {
            throw new CommandException(e.getMessage() + "; --type COLUMN=string keeps every value", e);
        }
    }

    @Override
    public void writeTo(Sink sink) throws IOException {
        UnaryOperator<Batch> rows = footers.rows();
        try (BatchReader batches = scan.batches();
                Progress progress = shell.progress("Converting", rowCount, Progress.Unit.ROWS)) {
            for (Batch batch : batches) {
                sink.write(rows.apply(batch));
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
        return new Inheritance(footers, filtered);
    }

    @Override
    public List<String> notes() {
        return footers.notes();
    }
}
