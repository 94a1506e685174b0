package dev.inlay.avro;

import static java.util.Objects.requireNonNull;

import dev.inlay.SchemaException;
import dev.inlay.record.ObjectModel;
import dev.inlay.vector.BatchBuilder;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.avro.Conversion;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * Avro's records as the rows of scans and writers, in files that parquet-avro reads and writes too. Immutable, and safe
 * to share between threads.
 *
 * <p>In a scan the model's schema is the reader's schema: only its fields are read, by name or alias, with Avro's
 * promotions and defaults. No class that a file names is ever loaded.
 *
 * @param <T> {@code GenericRecord}, or a generated class
 */
public final class AvroModel<T extends IndexedRecord> implements ObjectModel<T> {
    /** Null if the files give the schema. */
    private final @Nullable Compiled compiled;

    private final DatumClasses classes;
    private final boolean hasOnlyAvrosCode;

    private record Compiled(AvroColumn rows, dev.inlay.schema.Schema schema, DatumAppender appender) {}

    private AvroModel(@Nullable Schema schema, DatumClasses classes) {
        this.classes = classes;
        this.hasOnlyAvrosCode = classes.areAvrosOwn();
        if (schema != null && schema.getType() != Schema.Type.RECORD) {
            throw new SchemaException("Rows need an Avro record, not " + DatumAppender.describe(schema));
        }
        AvroColumn rows = schema == null ? null : AvroColumn.of(schema);
        compiled = rows == null
                ? null
                : new Compiled(
                        rows,
                        rows.rowSchema(),
                        DatumAppender.of(rows, classes.conversions().values()));
    }

    /**
     * Generic records of this schema. Logical types are read as the numbers and bytes that they annotate, unless the
     * model has {@linkplain #withStandardConversions conversions}; they are written from either.
     *
     * @throws SchemaException if the schema is no record, or contains itself
     */
    public static AvroModel<GenericRecord> of(Schema schema) {
        return new AvroModel<>(requireNonNull(schema, "schema"), DatumClasses.GENERIC);
    }

    /**
     * The objects of a class that Avro's compiler generated, with its schema and its conversions.
     *
     * @throws SchemaException if the schema contains itself
     */
    public static <T extends SpecificRecord> AvroModel<T> of(Class<T> type) {
        T sample = DatumClasses.create(DatumClasses.constructor(type));
        return new AvroModel<>(sample.getSchema(), DatumClasses.of(sample));
    }

    /**
     * Generic records of all of a scan's columns, with the Avro schema that the files were written with. Columns that
     * have none get the types that {@link Avro#write} gives them. This model only reads.
     */
    public static AvroModel<GenericRecord> ofFileSchema() {
        return new AvroModel<>(null, DatumClasses.GENERIC);
    }

    /** This model, reading Avro's own logical types as {@code BigDecimal}, {@code UUID}, {@code Instant} and their kin. */
    public AvroModel<T> withStandardConversions() {
        return withConversions(DatumClasses.STANDARD_CONVERSIONS);
    }

    /**
     * This model with more conversions, such as those of a {@code GenericData}. Of two for one logical type, the later
     * is used.
     *
     * @throws IllegalStateException for a generated class, whose fields have their types already
     */
    public AvroModel<T> withConversions(Collection<? extends Conversion<?>> conversions) {
        if (classes.loader() != null) {
            throw new IllegalStateException("A generated class brings its own conversions");
        }
        return new AvroModel<>(compiled == null ? null : compiled.rows.avro, classes.with(conversions));
    }

    private Compiled compiled() {
        if (compiled == null) {
            throw new SchemaException(
                    "AvroModel.ofFileSchema() only reads; write with AvroModel.of(record.getSchema())");
        }
        return compiled;
    }

    @Override
    public dev.inlay.schema.Schema schema() {
        return compiled().schema;
    }

    /** The Avro schema, without which parquet-avro would see neither enums nor unions, and each list element as a record. */
    @Override
    public Map<String, String> metadata() {
        return Map.of(StoredSchemas.KEY, compiled().rows.avro.toString());
    }

    @Override
    public void appendValues(T record, BatchBuilder builder) {
        Compiled own = compiled();
        if (!own.schema.equals(builder.schema())) {
            throw new SchemaException("The builder is not for the schema of " + this);
        }
        own.appender.appendRow(record, builder);
    }

    @Override
    public boolean isPlainData(T record) {
        return hasOnlyAvrosCode && PlainDatums.isPlain(record);
    }

    @Override
    public Binding<T> bind(dev.inlay.schema.Schema schema, Footers footers) throws IOException {
        List<Schema> writers = StoredSchemas.read(footers);
        if (compiled != null) {
            return new AvroBinding<>(compiled.rows, classes, schema, writers);
        }
        return AvroBinding.ofAll(StoredSchemas.of(schema, writers), classes, schema);
    }

    @Override
    public String toString() {
        return compiled == null ? "the files' Avro schema" : compiled.rows.avro.getFullName();
    }
}
