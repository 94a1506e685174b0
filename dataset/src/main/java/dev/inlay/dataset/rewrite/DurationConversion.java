package dev.inlay.dataset.rewrite;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.Layout;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Type;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.LongVector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Brings one file's durations in one column to the unit of the merged schema. Parquet stores a duration as a bare
 * integer, whose unit only {@code ARROW:schema} tells.
 *
 * @param to the column in a file that has the merged unit
 */
record DurationConversion(String path, Described<StoredArrowField> from, Described<StoredArrowField> to) {
    /**
     * Refuses a column whose numbers mean different things in different files.
     *
     * @param converts whether the caller converts units, or else would pass the numbers on as they are
     */
    static void check(ArrowColumn column, boolean converts) {
        Described<StoredArrowField> first = column.found().stream()
                .filter(DurationConversion::hasHiddenUnit)
                .findFirst()
                .orElse(null);
        if (first == null) {
            return;
        }
        StoredArrowType type = first.description().type();
        for (Described<StoredArrowField> other : column.found()) {
            StoredArrowType otherType = other.description().type();
            boolean convertible =
                    type.isDuration() && otherType.isDuration() && column.type().equals(Type.int64());
            if (!type.words().equals(otherType.words()) && !(convertible && converts)) {
                String remedy = convertible
                        ? "compact or convert the files, which brings them to one unit"
                        : "read those files apart";
                throw first.conflict(column.path(), type.words(), other, otherType.words(), remedy);
            }
        }
    }

    /** Arrow's Rust library also stores times and timestamps in seconds as bare integers. */
    private static boolean hasHiddenUnit(Described<StoredArrowField> column) {
        return column.field().type() instanceof PrimitiveType stored
                && stored.isInteger()
                && column.description().type().id() != org.apache.arrow.flatbuf.Type.Int;
    }

    /** The conversions that bring the files' columns to the merged ones, by the file's name and the column's index. */
    static Map<String, Map<Integer, DurationConversion>> between(List<ArrowColumn> files, List<ArrowColumn> merged) {
        Map<String, Map<Integer, DurationConversion>> conversions = new HashMap<>();
        for (int i = 0; i < files.size(); i++) {
            ArrowColumn column = files.get(i);
            if (column.type().layout() != Layout.LONGS || merged.get(i).found().isEmpty()) {
                continue;
            }
            StoredArrowType unit = merged.get(i).found().get(0).description().type();
            Described<StoredArrowField> to = column.found().stream()
                    .filter(each ->
                            unit.isDuration() && each.description().type().equals(unit))
                    .findFirst()
                    .orElse(null);
            for (Described<StoredArrowField> from : column.found()) {
                if (to != null && !from.description().type().equals(unit)) {
                    conversions
                            .computeIfAbsent(from.file().name(), any -> new HashMap<>())
                            .put(i, new DurationConversion(column.path(), from, to));
                }
            }
        }
        return conversions;
    }

    LongVector apply(ColumnVector vector) {
        StoredArrowType own = from.description().type();
        StoredArrowType wanted = to.description().type();
        int steps = wanted.unit() - own.unit();
        long factor = (long) Math.pow(1000, Math.abs(steps));
        long[] values = new long[vector.size()];
        for (int i = 0; i < values.length; i++) {
            long value = vector.isNull(i) ? 0 : ((LongVector) vector).get(i);
            values[i] = steps > 0 ? value * factor : value / factor;
            if ((steps > 0 ? values[i] / factor : values[i] * factor) != value) {
                throw new InvalidValueException("Column '" + path + "' has " + own.words() + " in "
                        + from.file().name() + ", where " + value + " does not fit the " + wanted.words() + " of "
                        + to.file().name());
            }
        }
        return LongVector.of(values, values.length, vector.validity());
    }
}
