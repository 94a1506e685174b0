package dev.inlay.schema;

import dev.inlay.SchemaException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An index of the names of sibling fields, which finds one name and explains a miss. {@link FieldMatcher} pairs whole
 * lists of fields. Immutable.
 */
public final class Names {
    private static final int MOST_LISTED = 12;

    /** Comparing two names takes time in the square of their length. */
    private static final int LONGEST_COMPARED = 200;

    private final List<String> names;
    private final Map<String, List<Integer>> byName;

    /** Made when a name first misses. Threads that race make equal ones. */
    private volatile @Nullable Map<String, List<Integer>> bySpelling;

    public Names(List<String> names) {
        this.names = names;
        this.byName = index(names);
    }

    public static Names of(List<Field> fields) {
        List<String> names = new ArrayList<>(fields.size());
        for (Field field : fields) {
            names.add(field.name());
        }
        return new Names(names);
    }

    /**
     * Names for columns whose labels may be empty or repeated: an empty third label becomes {@code column_3}, and the
     * second {@code name} becomes {@code name_2}. Underscores are added to a new name until no other column has it.
     */
    public static List<String> distinct(List<String> labels) {
        Set<String> taken = new HashSet<>(labels);
        Map<String, Integer> uses = new HashMap<>();
        List<String> names = new ArrayList<>(labels.size());
        for (String label : labels) {
            int use = uses.merge(label, 1, Integer::sum);
            String name = label.isEmpty()
                    ? unnamed(names.size(), taken)
                    : use == 1 ? label : unused(label + "_" + use, taken);
            taken.add(name);
            names.add(name);
        }
        return names;
    }

    /** What {@link #distinct} calls a column without a label at this position, from 0. */
    public static String unnamed(int position, Set<String> taken) {
        return unused("column_" + (position + 1), taken);
    }

    private static String unused(String name, Set<String> taken) {
        return taken.contains(name) ? unused(name + "_", taken) : name;
    }

    private static Map<String, List<Integer>> index(List<String> keys) {
        Map<String, List<Integer>> index = new HashMap<>(keys.size() * 2);
        for (int i = 0; i < keys.size(); i++) {
            List<Integer> first = new ArrayList<>(1);
            Objects.requireNonNullElse(index.putIfAbsent(keys.get(i), first), first)
                    .add(i);
        }
        return index;
    }

    /** The position of {@code name}, which matches in exact case or, unless {@code exact}, in any case. */
    public int indexOf(String name, boolean exact) {
        int position = find(name, exact);
        if (position < 0) {
            throw unknown(name);
        }
        return position;
    }

    /** As {@link #indexOf}, but -1 when there is no such name. An ambiguous name is still an error. */
    public int find(String name, boolean exact) {
        List<Integer> found = byName.getOrDefault(name, List.of());
        if (found.size() > 1) {
            throw new SchemaException("Several columns are named '" + name + "'");
        }
        found = found.isEmpty() && !exact ? inAnyCase(name) : found;
        if (found.size() > 1) {
            throw new SchemaException("Column '" + name + "' could mean any of "
                    + found.stream().map(names::get).toList() + "; give it in exact case");
        }
        return found.isEmpty() ? -1 : found.get(0);
    }

    /** The positions of just this name. */
    public List<Integer> exactly(String name) {
        return List.copyOf(byName.getOrDefault(name, List.of()));
    }

    /** The positions of the names that differ from this one at most in letter case. */
    public List<Integer> inAnyCase(String name) {
        return similarTo(name).stream()
                .filter(position -> folded(names.get(position)).equals(folded(name)))
                .toList();
    }

    /** The positions of the names that differ from this one at most in letter case and underscores. */
    public List<Integer> similarTo(String name) {
        Map<String, List<Integer>> index = bySpelling;
        if (index == null) {
            index = index(names.stream().map(Names::spelling).toList());
            bySpelling = index;
        }
        return List.copyOf(index.getOrDefault(spelling(name), List.of()));
    }

    /** What names that differ only in case have in common. */
    public static String folded(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** What names that differ only in case and underscores have in common. */
    private static String spelling(String name) {
        return folded(name.replace("_", ""));
    }

    /** The error for a name that is not here, with the nearest that is. */
    public SchemaException unknown(String name) {
        String nearest = null;
        // Most of a name must be right, or any short name would suggest any other.
        int best = Math.min((name.length() - 1) / 2, Math.max(2, name.length() / 3)) + 1;
        for (String candidate : names) {
            int distance = name.length() > LONGEST_COMPARED || Math.abs(candidate.length() - name.length()) >= best
                    ? best
                    : editDistance(folded(name), folded(candidate));
            if (distance < best) {
                best = distance;
                nearest = candidate;
            }
        }
        if (nearest != null) {
            return new SchemaException("No column '" + name + "'; did you mean '" + nearest + "'?");
        }
        String listed = String.join(", ", names.subList(0, Math.min(names.size(), MOST_LISTED)));
        String more = names.size() > MOST_LISTED ? " and " + (names.size() - MOST_LISTED) + " more" : "";
        return new SchemaException(
                "No column '" + name + "'; there are: " + (names.isEmpty() ? "none" : listed) + more);
    }

    /** Counts insertions, deletions, replacements and swaps of two neighbours. */
    private static int editDistance(String a, String b) {
        int[] beforeLast = new int[b.length() + 1];
        int[] last = IntStream.rangeClosed(0, b.length()).toArray();
        for (int i = 0; i < a.length(); i++) {
            int[] row = new int[last.length];
            row[0] = i + 1;
            for (int j = 0; j < b.length(); j++) {
                int replaced = last[j] + (a.charAt(i) == b.charAt(j) ? 0 : 1);
                row[j + 1] = Math.min(replaced, Math.min(last[j + 1], row[j]) + 1);
                if (i > 0 && j > 0 && a.charAt(i) == b.charAt(j - 1) && a.charAt(i - 1) == b.charAt(j)) {
                    row[j + 1] = Math.min(row[j + 1], beforeLast[j - 1] + 1);
                }
            }
            beforeLast = last;
            last = row;
        }
        return last[b.length()];
    }
}
