package dev.inlay.dataset.rewrite;

import dev.inlay.InvalidValueException;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.Scan;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Chooses the timestamps that INT96 columns, which Parquet has deprecated, become in a rewrite. */
public final class Int96Columns {
    private static final Instant FIRST_NANO = Instant.EPOCH.plusNanos(Long.MIN_VALUE);
    private static final Instant LAST_NANO = Instant.EPOCH.plusNanos(Long.MAX_VALUE);

    private final Set<String> needNanos = new HashSet<>();
    private final Map<String, Instant> beyondNanos = new HashMap<>();

    private final Predicate<String> stays;

    private Int96Columns(Predicate<String> stays) {
        this.stays = stays;
    }

    /**
     * The scan's schema with each INT96 column as an instant in microseconds, which hold the years 1 and 9999, or in
     * nanoseconds if a value needs them. It reads the fields that have such a column, and no others.
     *
     * @throws InvalidValueException if a column has both nanoseconds and a year that they do not reach
     */
    public static Schema asTimestamps(Scan scan) throws IOException {
        return asTimestamps(scan, path -> false);
    }

    /** As {@link #asTimestamps(Scan)}, but for the columns that stay INT96, which are asked for by their dotted paths. */
    public static Schema asTimestamps(Scan scan, Predicate<String> stays) throws IOException {
        Schema schema = scan.schema();
        List<ColumnPath> fields = schema.fields().stream()
                .filter(field -> hasInt96(field.type()))
                .map(field -> ColumnPath.of(field.name()))
                .toList();
        if (fields.isEmpty()) {
            return schema;
        }
        Int96Columns survey = new Int96Columns(stays);
        try (BatchReader batches = scan.select(fields).batches()) {
            for (Batch batch : batches) {
                survey.add(batch.schema().fields(), batch.columns(), "");
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        return Schema.of(survey.replace(schema.fields(), "")).withName(schema.name());
    }

    private static boolean isInt96(Type type) {
        return type instanceof PrimitiveType primitive && primitive.kind() == Kind.INT96;
    }

    private static boolean hasInt96(Type type) {
        return isInt96(type) || type.children().stream().anyMatch(child -> hasInt96(child.type()));
    }

    private void add(List<Field> fields, List<ColumnVector> vectors, String parent) {
        for (int i = 0; i < fields.size(); i++) {
            Type type = fields.get(i).type();
            String path = Described.path(parent, fields.get(i));
            ColumnVector vector = vectors.get(i);
            if (vector instanceof StructVector struct) {
                add(type.children(), struct.fields(), path);
            } else if (vector instanceof ListVector lists) {
                add(type.children(), List.of(lists.elements()), path);
            } else if (vector instanceof MapVector maps) {
                add(type.children(), List.of(maps.keys(), maps.values()), path);
            } else if (isInt96(type) && !stays.test(path)) {
                add((BinaryVector) vector, path);
            }
        }
    }

    @SuppressWarnings("JavaInstantGetSecondsGetNano") // Only the fraction matters.
    private void add(BinaryVector times, String path) {
        for (int i = 0; i < times.size(); i++) {
            Instant time = times.isNull(i) || times.length(i) == 0 ? Instant.EPOCH : times.instant(i);
            if (time.getNano() % 1000 != 0) {
                needNanos.add(path);
            }
            if (time.isBefore(FIRST_NANO) || time.isAfter(LAST_NANO)) {
                beyondNanos.putIfAbsent(path, time);
            }
        }
    }

    private List<Field> replace(List<Field> fields, String parent) {
        List<Field> replaced = new ArrayList<>();
        for (Field field : fields) {
            String path = Described.path(parent, field);
            boolean nanos = needNanos.contains(path);
            if (nanos && beyondNanos.containsKey(path)) {
                throw new InvalidValueException("Column '" + path + "' has nanoseconds and also "
                        + beyondNanos.get(path) + ", and no timestamp of 64 bits holds both");
            }
            replaced.add(field.withType(
                    isInt96(field.type()) && !stays.test(path)
                            ? Type.timestamp(nanos ? TimeUnit.NANOS : TimeUnit.MICROS)
                            : field.type().withChildren(replace(field.type().children(), path))));
        }
        return replaced;
    }
}
