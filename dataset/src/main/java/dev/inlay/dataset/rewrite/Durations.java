package dev.inlay.dataset.rewrite;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Layout;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Type;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Brings one file's durations to the units of the merged schema. Parquet stores a duration as a bare integer, whose unit
 * only {@code ARROW:schema} tells.
 *
 * @param unitOf a file that has the unit {@code to}
 * @param children by position, those that have a duration to convert; none if this is the duration
 */
record Durations(
        String path,
        Described<StoredArrowField> from,
        StoredArrowType to,
        String unitOf,
        Map<Integer, Durations> children) {
    /**
     * Refuses a column whose numbers mean different things in different files.
     *
     * @param converts whether the caller converts units, or else would pass the numbers on as they are
     */
    static void check(Field field, String path, List<Described<StoredArrowField>> found, boolean converts) {
        List<List<Described<StoredArrowField>>> children =
                Described.children(field.type(), found, StoredArrowField::split);
        for (int i = 0; i < children.size(); i++) {
            Field child = field.type().children().get(i);
            check(child, Described.path(path, child), children.get(i), converts);
        }
        Described<StoredArrowField> first =
                found.stream().filter(Durations::hasHiddenUnit).findFirst().orElse(null);
        if (first == null) {
            return;
        }
        StoredArrowType type = first.description().type();
        for (Described<StoredArrowField> other : found) {
            StoredArrowType otherType = other.description().type();
            boolean convertible =
                    type.isDuration() && otherType.isDuration() && field.type().equals(Type.int64());
            if (!type.words().equals(otherType.words()) && !(convertible && converts)) {
                String remedy = convertible
                        ? "compact or convert the files, which brings them to one unit"
                        : "read those files apart";
                throw first.conflict(path, type.words(), other, otherType.words(), remedy);
            }
        }
    }

    /** Arrow's Rust library also stores times and timestamps in seconds as bare integers. */
    private static boolean hasHiddenUnit(Described<StoredArrowField> column) {
        return column.field().type() instanceof PrimitiveType stored
                && stored.isInteger()
                && column.description().type().id() != org.apache.arrow.flatbuf.Type.Int;
    }

    /** For each file whose units are not those of {@code merged}, its conversion, by the file's name. */
    static Map<String, Durations> toUnitsOf(
            Described<StoredArrowField> merged, String path, List<Described<StoredArrowField>> found) {
        Type type = merged.field().type();
        StoredArrowType to = merged.description().type();
        Map<String, Durations> conversions = new HashMap<>();
        if (to.isDuration() && type.layout() == Layout.LONGS) {
            String unitOf = found.stream()
                    .filter(each -> each.description().type().equals(to))
                    .findFirst()
                    .orElseThrow()
                    .file()
                    .name();
            found.stream()
                    .filter(each -> !each.description().type().equals(to))
                    .forEach(each ->
                            conversions.put(each.file().name(), new Durations(path, each, to, unitOf, Map.of())));
        }
        List<List<Described<StoredArrowField>>> own = Described.children(type, found, StoredArrowField::split);
        List<List<Described<StoredArrowField>>> wanted =
                Described.children(type, List.of(merged), StoredArrowField::split);
        for (int i = 0; i < own.size(); i++) {
            int position = i;
            for (Described<StoredArrowField> child : wanted.get(i)) {
                toUnitsOf(child, Described.path(path, child.field()), own.get(i))
                        .forEach((file, inner) -> conversions
                                .computeIfAbsent(file, any -> new Durations(path, inner.from, to, "", new HashMap<>()))
                                .children
                                .put(position, inner));
            }
        }
        return conversions;
    }

    /** Converts the columns of a batch, or the fields of a struct. */
    List<ColumnVector> convert(List<ColumnVector> vectors) {
        List<ColumnVector> converted = new ArrayList<>(vectors);
        children.forEach((position, child) -> converted.set(position, child.convert(vectors.get(position))));
        return converted;
    }

    private ColumnVector convert(ColumnVector vector) {
        int size = vector.size();
        if (vector instanceof StructVector struct) {
            return StructVector.of(convert(struct.fields()), size, vector.validity());
        } else if (vector instanceof ListVector lists) {
            return ListVector.of(
                    lists.offsets(), convert(List.of(lists.elements())).get(0), size, vector.validity());
        } else if (vector instanceof MapVector maps) {
            List<ColumnVector> pair = convert(List.of(maps.keys(), maps.values()));
            return MapVector.of(maps.offsets(), pair.get(0), pair.get(1), size, vector.validity());
        }
        int steps = to.unit() - from.description().type().unit();
        long factor = (long) Math.pow(1000, Math.abs(steps));
        long[] values = new long[size];
        for (int i = 0; i < size; i++) {
            long value = vector.isNull(i) ? 0 : ((LongVector) vector).get(i);
            values[i] = steps > 0 ? value * factor : value / factor;
            if ((steps > 0 ? values[i] / factor : values[i] * factor) != value) {
                throw new InvalidValueException(
                        "Column '" + path + "' has " + from.description().type().words() + " in "
                                + from.file().name() + ", where " + value + " does not fit the " + to.words() + " of "
                                + unitOf);
            }
        }
        return LongVector.of(values, size, vector.validity());
    }
}
