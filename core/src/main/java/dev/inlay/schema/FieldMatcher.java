package dev.inlay.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the fields that a caller wants with the stored fields of one struct: by field id where both have one, else by
 * exact name, else ignoring case and underscores among the stored fields that no other takes. That last guess is not
 * made for a field with an id if any stored field has one: then the id is simply not there. Not thread-safe.
 */
public final class FieldMatcher {
    /** What a field is known by. */
    public record Label(String name, @Nullable Integer id) {
        private boolean idsDecide(Label other) {
            return id != null && other.id != null;
        }
    }

    private final List<Label> wanted;
    private final Index stored;
    private @Nullable Index wantedIndex;

    public FieldMatcher(List<Label> wanted, List<Label> stored) {
        this.wanted = wanted;
        this.stored = new Index(stored);
    }

    /** The positions of the stored fields that the wanted one at {@code position} could mean. */
    public List<Integer> of(int position) {
        Label label = wanted.get(position);
        List<Integer> found = exactlyOf(position);
        boolean mayGuess = found.isEmpty() && (label.id == null || !stored.hasIds);
        return mayGuess ? stored.spelledLike(label, other -> !isTaken(other)) : found;
    }

    /** As {@link #of}, by id or exact name alone. */
    public List<Integer> exactlyOf(int position) {
        return stored.same(wanted.get(position));
    }

    private boolean isTaken(Label label) {
        if (wantedIndex == null) {
            wantedIndex = new Index(wanted);
        }
        return !wantedIndex.same(label).isEmpty();
    }

    /** Labels by id and by spelling, so that matching thousands does not compare every pair. */
    private static final class Index {
        private final List<Label> labels;
        private final Map<Object, List<Integer>> byIdOrSpelling = new HashMap<>();
        private boolean hasIds;

        Index(List<Label> labels) {
            this.labels = labels;
            for (int i = 0; i < labels.size(); i++) {
                Label label = labels.get(i);
                add(Names.spelling(label.name), i);
                if (label.id != null) {
                    add(label.id, i);
                    hasIds = true;
                }
            }
        }

        private void add(Object key, int position) {
            byIdOrSpelling.computeIfAbsent(key, first -> new ArrayList<>(1)).add(position);
        }

        List<Integer> same(Label label) {
            List<Integer> byId = label.id == null ? null : byIdOrSpelling.get(label.id);
            return byId != null
                    ? byId
                    : spelledLike(label, other -> !label.idsDecide(other) && label.name.equals(other.name));
        }

        List<Integer> spelledLike(Label label, Predicate<Label> test) {
            List<Integer> positions = new ArrayList<>(1);
            for (int position : byIdOrSpelling.getOrDefault(Names.spelling(label.name), List.of())) {
                if (test.test(labels.get(position))) {
                    positions.add(position);
                }
            }
            return positions;
        }
    }
}
