package dev.inlay.dataset.write;

import dev.inlay.SchemaException;
import dev.inlay.dataset.layout.FolderNames;
import dev.inlay.dataset.layout.PartitionTypes;
import dev.inlay.dataset.rewrite.FooterMerge;
import dev.inlay.dataset.rewrite.FooterSummary;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.ColumnVector;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import dev.inlay.writer.input.BatchValidator;
import dev.inlay.writer.sort.RowOrder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A write's settings applied to its schema. Whatever can be wrong with either shows here, before storage is touched. */
public final class WritePlan {
    final Schema schema;
    final BatchValidator validator;
    final List<PartitionKey> keys = new ArrayList<>();
    final int maxPartitions;

    /** Without the columns that folder names hold. */
    final Schema fileSchema;

    final FileRules rules;

    private final BitSet inFolders = new BitSet();
    private final List<String> partitionBy;
    private final FileRules given;
    private final FooterSummary added;
    private final FooterMerge footers;

    /** @param metadata the key/value metadata that comes with the rows */
    public WritePlan(
            Schema schema,
            Map<String, @Nullable String> metadata,
            List<String> partitionBy,
            int maxPartitions,
            FileRules given)
            throws IOException {
        this(schema, summary(schema, metadata, given), List.of(), partitionBy, maxPartitions, given);
    }

    private static FooterSummary summary(Schema schema, Map<String, @Nullable String> metadata, FileRules given) {
        Map<String, @Nullable String> all = new LinkedHashMap<>(metadata);
        all.putAll(given.options().metadata());
        return new FooterSummary("the new rows", schema, all, 0);
    }

    private WritePlan(
            Schema schema,
            FooterSummary added,
            List<FooterSummary> old,
            List<String> partitionBy,
            int maxPartitions,
            FileRules given)
            throws IOException {
        this.added = added;
        this.footers = FooterMerge.appending(old, added, schema);
        this.schema = schema;
        this.partitionBy = partitionBy;
        this.given = given;
        this.validator = new BatchValidator(schema, given.options().rangeChecks(), given.workers());
        this.maxPartitions = maxPartitions;
        for (String text : partitionBy) {
            PartitionKey key = PartitionKey.parse(text, schema);
            if (keys.contains(key)) {
                throw new SchemaException("Column '" + key.field().name() + "' is named twice as a partition column");
            }
            keys.add(key);
            if (key.period() == null) {
                inFolders.set(key.source());
            }
        }
        List<Field> stored = stored(validator.schema().fields());
        if (stored.isEmpty()) {
            throw new SchemaException("Every column is a partition column, which leaves none for the files");
        }
        this.fileSchema = Schema.of(stored).withName(schema.name());

        Predicate<ColumnPath> constant =
                path -> inFolders.get(schema.positionsAlong(path).get(0));
        RowOrder order = given.order().without(constant);
        WriteOptions options = given.options().withMetadata(footers.keyValues(fileSchema));
        if (schema.equals(added.schema()) && !footers.changesRows()) {
            // The caller's own entries stay to the letter while the rows are stored as they were given.
            options = options.withMetadata(given.options().metadata());
        }
        options = options.withSortOrder(
                RowOrder.of(options.sortOrder()).without(constant).keys());
        for (ColumnPath column : given.options().bloomFilters().keySet()) {
            options = constant.test(column) ? options.withoutBloomFilter(column) : options;
        }
        options = order.recordedIn(options, fileSchema);
        if (!keys.isEmpty()) {
            options = options.withMetadata(
                    PartitionTypes.KEY, Schema.of(partitionFields()).toString());
        }
        ParquetWriter.to(OutputStream.nullOutputStream(), options)
                .batches(fileSchema)
                .abort();
        this.rules = given.withOptions(options).withOrder(order);
    }

    /** The same settings for the same columns in other types. */
    WritePlan withSchema(Schema other) throws IOException {
        return beside(List.of(), other);
    }

    /** The same for files that are to be described as the {@code old} ones are. */
    WritePlan beside(List<FooterSummary> old, Schema other) throws IOException {
        return new WritePlan(other, added, old, partitionBy, maxPartitions, given);
    }

    /** Brings the durations of batches of the {@link #schema} to the units of the old files. */
    UnaryOperator<Batch> toOldUnits() {
        return footers.rows();
    }

    private <T> List<T> stored(List<T> perField) {
        List<T> kept = new ArrayList<>();
        for (int i = inFolders.nextClearBit(0); i < perField.size(); i = inFolders.nextClearBit(i + 1)) {
            kept.add(perField.get(i));
        }
        return kept;
    }

    /** The part of a batch that files hold. */
    Batch stored(Batch batch) {
        List<ColumnVector> columns = stored(batch.columns());
        return Batch.of(fileSchema, batch.rowCount(), columns);
    }

    List<Field> partitionFields() {
        return keys.stream().map(PartitionKey::field).toList();
    }

    /** Where a write without rows puts the file that keeps its schema. */
    String nullFolder() {
        StringBuilder folder = new StringBuilder();
        keys.forEach(key -> folder.append(FolderNames.format(key.field().name(), null)));
        return folder.toString();
    }
}
