package dev.inlay.dataset.rewrite;

import static java.util.Objects.requireNonNull;

import dev.inlay.dataset.rewrite.JsonTree.Numeral;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.LongVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The row labels of pandas in the merged rows. A file keeps them in columns, or as a range that pandas applies by
 * position. Such a range becomes a column unless the rows stay in place, or it is the 0, 1, 2… that pandas gives any table.
 */
final class PandasIndex {
    private static final String UNNAMED = unnamed(0);

    /** The labels {@code start}, {@code start + step} and so on. */
    private record Range(Object name, long start, long step) {
        static final Range DEFAULT = new Range(JsonTree.NULL, 0, 1);

        Range after(long rows) {
            return new Range(name, start + rows * step, step);
        }

        Map<String, Object> descriptor(long rows) {
            Map<String, Object> descriptor = JsonTree.of("kind", "range", "name", name, "start", Numeral.of(start));
            return JsonTree.with(descriptor, "stop", Numeral.of(after(rows).start), "step", Numeral.of(step));
        }
    }

    /** A file's range, and how many rows the files before it have. */
    private record Ranged(FooterSummary file, Range range, long firstRow) {}

    /** A file's labels, and the position of the column that takes them. */
    record Labels(int column, long start, long step) {
        LongVector of(long firstRow, int count) {
            long[] labels = new long[count];
            Arrays.setAll(labels, i -> start + (firstRow + i) * step);
            return LongVector.of(labels);
        }
    }

    /** The fields that were read, and then those that are added for labels. */
    final List<Field> fields;

    /** By the name of the file. */
    final Map<String, Labels> labels = new HashMap<>();

    /** What pandas calls each added column. */
    final Map<String, Object> addedNames = new HashMap<>();

    /** The member {@code index_columns} of the new files. */
    final List<Object> descriptors;

    private final Map<String, List<Object>> declared = new HashMap<>();
    private final Set<List<Object>> indexes = new LinkedHashSet<>();
    private final Map<Object, Integer> added = new HashMap<>();

    /** @param files all, also those that pandas did not write */
    PandasIndex(
            List<FooterSummary> files,
            List<Described<Map<String, Object>>> found,
            Schema schema,
            boolean keepsPositions,
            Consumer<String> notes) {
        fields = new ArrayList<>(schema.fields());
        found.forEach(each -> declared.put(
                each.file().name(), JsonTree.array(each.description().get("index_columns"))));
        long total = files.stream().mapToLong(FooterSummary::rowCount).sum();
        List<Ranged> ranges = readIndexes(files, total);
        Range whole = ranges.stream().allMatch(each -> each.range.equals(Range.DEFAULT))
                ? Range.DEFAULT
                : keepsPositions ? joined(ranges) : null;
        if (indexes.isEmpty() && whole != null) {
            boolean declares = declared.values().stream().anyMatch(index -> !index.isEmpty());
            descriptors = declares && (keepsPositions || !whole.equals(Range.DEFAULT))
                    ? List.of(whole.descriptor(total))
                    : List.of();
            return;
        }
        moveToColumns(ranges, notes);
        if (indexes.size() > 1) {
            notes.accept("The files have different pandas indexes, " + indexes + ", which are now ordinary columns");
        }
        descriptors = indexes.size() == 1 ? indexes.iterator().next() : List.of();
    }

    /** Notes the indexes that files keep in columns, and returns the range of each other file that has rows. */
    private List<Ranged> readIndexes(List<FooterSummary> files, long total) {
        // pyarrow repeats a table's range in each of the files that it cuts the table into.
        List<Object> shared = Described.agreed(files, this::declaredBy);
        Range ofAll = shared == null ? null : range(shared, total);
        List<Ranged> ranges = new ArrayList<>();
        long before = 0;
        for (FooterSummary file : files) {
            List<Object> index = declaredBy(file);
            if (!index.isEmpty() && index.stream().allMatch(String.class::isInstance)) {
                indexes.add(index);
            } else if (file.rowCount() > 0) {
                Range own = ofAll == null
                        ? range(index, file.rowCount())
                        : ofAll.after(ofAll.equals(Range.DEFAULT) ? 0 : before);
                ranges.add(new Ranged(file, own == null ? Range.DEFAULT : own, before));
            }
            before += file.rowCount();
        }
        return ranges;
    }

    /** Each range that says something gets a column. The others only fill an unnamed index column that exists. */
    private void moveToColumns(List<Ranged> ranges, Consumer<String> notes) {
        for (Ranged each : ranges) {
            if (!each.range.equals(Range.DEFAULT)) {
                int column = columnFor(each.range.name, each.file, notes);
                labels.put(each.file.name(), new Labels(column, each.range.start, each.range.step));
                indexes.add(List.of(fields.get(column).name()));
            }
        }
        for (Ranged each : ranges) {
            int column = indexColumn(UNNAMED, each.file);
            if (column >= 0) {
                labels.putIfAbsent(each.file.name(), new Labels(column, 0, 1));
            }
        }
    }

    private List<Object> declaredBy(FooterSummary file) {
        return declared.getOrDefault(file.name(), List.of());
    }

    /** Returns null unless the index is a range of this length, since pandas ignores any other. */
    private static @Nullable Range range(List<Object> index, long rows) {
        Map<String, Object> descriptor = JsonTree.object(index.size() == 1 ? index.get(0) : null);
        return rangeLength(index) == rows
                ? new Range(
                        descriptor.getOrDefault("name", JsonTree.NULL),
                        requireNonNull(JsonTree.integer(descriptor.get("start"))),
                        requireNonNull(JsonTree.integer(descriptor.get("step"))))
                : null;
    }

    /** The number of labels in an index, or -1 if it is no sound range. */
    static long rangeLength(List<Object> index) {
        Map<String, Object> descriptor = JsonTree.object(index.size() == 1 ? index.get(0) : null);
        Long start = JsonTree.integer(descriptor.get("start"));
        Long stop = JsonTree.integer(descriptor.get("stop"));
        Long step = JsonTree.integer(descriptor.get("step"));
        if (start == null || stop == null || step == null || step == 0) {
            return -1;
        }
        BigInteger length = BigDecimal.valueOf(stop)
                .subtract(BigDecimal.valueOf(start))
                .divide(BigDecimal.valueOf(step), 0, RoundingMode.CEILING)
                .toBigInteger();
        return length.signum() < 0 || length.bitLength() >= Long.SIZE ? -1 : length.longValue();
    }

    /** The one range that the files' ranges make, if each begins where the last one ends. */
    private static @Nullable Range joined(List<Ranged> ranges) {
        Range first = ranges.get(0).range;
        return ranges.stream().allMatch(each -> each.range.equals(first.after(each.firstRow))) ? first : null;
    }

    /** The column that other files keep this index in, or else a new one, named as pandas would name it. */
    private int columnFor(Object name, FooterSummary file, Consumer<String> notes) {
        String wanted = name instanceof String text ? text : UNNAMED;
        int existing = indexColumn(wanted, file);
        return existing >= 0
                ? existing
                : added.computeIfAbsent(name, any -> {
                    String free = wanted;
                    for (int level = 0; has(fields, free); level++) {
                        free = unnamed(level);
                    }
                    fields.add(Field.optional(free, Type.int64()));
                    addedNames.put(free, name);
                    notes.accept("The pandas index is now stored as column '" + free
                            + "', so that each row keeps its label");
                    return fields.size() - 1;
                });
    }

    /** The position of an index column of that name which the file leaves empty, or -1. */
    private int indexColumn(String name, FooterSummary file) {
        boolean usable =
                indexes.contains(List.<Object>of(name)) && !has(file.schema().fields(), name);
        for (int i = 0; usable && i < fields.size(); i++) {
            if (fields.get(i).name().equals(name) && fields.get(i).type().equals(Type.int64())) {
                return i;
            }
        }
        return -1;
    }

    private static boolean has(List<Field> fields, String name) {
        return fields.stream().anyMatch(field -> field.name().equalsIgnoreCase(name));
    }

    private static String unnamed(int level) {
        return "__index_level_" + level + "__";
    }
}
