package dev.inlay.schema;

import dev.inlay.SchemaException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Pairs the fields that a caller wants with the stored fields of one struct or schema. Not thread-safe. */
public final class FieldMatcher {
    /** What makes two fields the same. */
    public enum Strictness {
        /** The same name. */
        EXACT_NAMES,

        /** The same name, or else the same in another letter case, unless either side has it in several cases. */
        ANY_CASE,

        /**
         * The same id where both have one, else the same name, else a name that differs only in case and underscores
         * and that no other wanted field takes. A field with an id is not matched that loosely if any stored field has
         * an id.
         */
        IDS_THEN_NAMES,

        /** The same id. A field without one matches nothing. */
        IDS_ONLY
    }

    private final List<Field> wanted;
    private final List<Field> stored;
    private final Strictness strictness;
    private final Names storedNames;
    private final Map<Integer, List<Integer>> storedIds = new HashMap<>();

    /** Matches the stored fields to the wanted ones. It is made when a name first misses. */
    private @Nullable FieldMatcher reverse;

    public FieldMatcher(List<Field> wanted, List<Field> stored, Strictness strictness) {
        this.wanted = wanted;
        this.stored = stored;
        this.strictness = strictness;
        this.storedNames = Names.of(stored);
        boolean usesIds = strictness == Strictness.IDS_THEN_NAMES || strictness == Strictness.IDS_ONLY;
        for (int i = 0; usesIds && i < stored.size(); i++) {
            Integer id = stored.get(i).id();
            if (id != null) {
                storedIds.computeIfAbsent(id, first -> new ArrayList<>(1)).add(i);
            }
        }
    }

    /**
     * The position of the stored field that matches the wanted one at {@code position}, or -1.
     *
     * @throws SchemaException if several match
     */
    public int find(int position) {
        List<Integer> found = candidates(position);
        if (found.size() > 1) {
            throw new SchemaException("Column '" + wanted.get(position).name() + "' could mean any of "
                    + found.stream().map(i -> stored.get(i).name()).toList());
        }
        return found.isEmpty() ? -1 : found.get(0);
    }

    /** The positions of all the stored fields that match the wanted one at {@code position}. */
    public List<Integer> candidates(int position) {
        Field field = wanted.get(position);
        List<Integer> found = exactMatches(field);
        if (found.isEmpty() && strictness == Strictness.ANY_CASE) {
            List<Integer> others = storedNames.inAnyCase(field.name());
            boolean unique = others.size() == 1
                    && reverse().storedNames.inAnyCase(field.name()).size() == 1;
            return unique ? others : found;
        } else if (found.isEmpty() && strictness == Strictness.IDS_THEN_NAMES && !idsDecide(field)) {
            return storedNames.similarTo(field.name()).stream()
                    .filter(i -> reverse().exactMatches(stored.get(i)).isEmpty())
                    .toList();
        }
        return found;
    }

    private List<Integer> exactMatches(Field field) {
        List<Integer> byId = storedIds.getOrDefault(field.id(), List.of());
        if (!byId.isEmpty() || strictness == Strictness.IDS_ONLY) {
            return byId;
        }
        List<Integer> byName = storedNames.exactly(field.name());
        return idsDecide(field)
                ? byName.stream().filter(i -> stored.get(i).id() == null).toList()
                : byName;
    }

    private boolean idsDecide(Field field) {
        return field.id() != null && !storedIds.isEmpty();
    }

    private FieldMatcher reverse() {
        if (reverse == null) {
            reverse = new FieldMatcher(stored, wanted, strictness);
        }
        return reverse;
    }
}
