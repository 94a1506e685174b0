package dev.inlay.record;

import dev.inlay.record.JavaShape.Slot;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.MapVector;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Maps lists and maps: first all their elements at once, then each slot's share of them. */
final class CollectionMapper extends ColumnMapper {
    private final Class<?> javaClass;

    /** Null for an array. */
    private final @Nullable Container container;

    /** The class of the elements or the keys. */
    private final Class<?> elementClass;

    private final boolean modifiable;

    /** The enum constant that several names may read as: a set holds it once, but a map cannot. */
    private final @Nullable Object fallback;

    /** For the elements, or for the keys and the values. */
    private final ColumnMapper[] contents;

    CollectionMapper(Slot target, String path, ColumnMapper... contents) {
        super(target, path);
        this.javaClass = target.shape().javaClass();
        this.container = Container.of(javaClass);
        this.contents = contents;
        JavaShape element;
        if (target.shape() instanceof JavaShape.Entries entries) {
            element = entries.key().shape();
            modifiable = entries.modifiable();
        } else {
            JavaShape.Sequence sequence = (JavaShape.Sequence) target.shape();
            element = sequence.element().shape();
            modifiable = sequence.modifiable();
        }
        elementClass = element.javaClass();
        fallback = element instanceof JavaShape.Leaf leaf ? leaf.fallback() : null;
    }

    @Override
    Object convert(ColumnVector vector, int from, int to, long @Nullable [] present) {
        int[] offsets;
        Object elements;
        Object[] mapped = {};
        if (vector instanceof MapVector maps) {
            offsets = maps.offsets();
            elements = content(0, maps.keys(), offsets, from, to);
            mapped = (Object[]) content(1, maps.values(), offsets, from, to);
        } else {
            offsets = ((ListVector) vector).offsets();
            elements = content(0, ((ListVector) vector).elements(), offsets, from, to);
        }
        int base = offsets[from];
        Object[] values = new Object[to - from];
        for (int slot = from; slot < to; slot++) {
            if (has(present, slot)) {
                int start = offsets[slot];
                int end = offsets[slot + 1];
                if (container == Container.LIST) {
                    values[slot - from] = toList((Object[]) elements, start - base, end - base);
                } else if (container == null) {
                    values[slot - from] = elements instanceof Object[] objects
                            ? Arrays.copyOfRange(
                                    objects, start - base, end - base, javaClass.asSubclass(Object[].class))
                            : toArray(elements, start, end);
                } else if (vector instanceof MapVector) {
                    values[slot - from] = toMap(container, (Object[]) elements, mapped, start - base, end - base, slot);
                } else {
                    values[slot - from] = toCollection(container, (Object[]) elements, start - base, end - base, slot);
                }
            }
        }
        return values;
    }

    private Object content(int index, ColumnVector vector, int[] offsets, int from, int to) {
        try {
            return contents[index].map(vector, offsets[from], offsets[to], null);
        } catch (MappingFailure e) {
            throw e.inParent(offsets, from);
        }
    }

    private List<Object> toList(Object[] elements, int start, int end) {
        if (!modifiable) {
            return FixedList.copyOf(elements, start, end);
        }
        // Copying twice in bulk is faster than adding one by one.
        return start == end
                ? new ArrayList<>()
                : new ArrayList<>(Arrays.asList(Arrays.copyOfRange(elements, start, end)));
    }

    /** Of equal keys the last wins, as the format says. */
    private Object toMap(Container kind, Object[] keys, Object[] values, int start, int end, int slot) {
        if (end - start <= 1 && kind == Container.MAP && !modifiable) {
            return start == end ? Collections.emptyMap() : Collections.singletonMap(keys[start], values[start]);
        }
        Map<Object, Object> map = kind.newMap(end - start, elementClass);
        for (int i = start; i < end; i++) {
            map.put(keys[i], values[i]);
        }
        if (fallback != null && map.size() < end - start) {
            throw misfit(
                    slot,
                    "several keys read as the same " + elementClass.getSimpleName() + ", so a value would be lost",
                    null);
        } else if (modifiable) {
            return map;
        }
        return map instanceof NavigableMap<Object, Object> sorted
                ? Collections.unmodifiableNavigableMap(sorted)
                : Collections.unmodifiableMap(map);
    }

    private Object toCollection(Container kind, Object[] elements, int start, int end, int slot) {
        Collection<Object> collection = kind.newCollection(end - start, elementClass);
        for (int i = start; i < end; i++) {
            if (!collection.add(elements[i]) && (fallback == null || !fallback.equals(elements[i]))) {
                throw misfit(slot, elements[i] + " occurs twice, which a Set would hide; use a List", null);
            }
        }
        if (modifiable || !(collection instanceof Set<Object> set)) {
            return collection;
        }
        return set instanceof NavigableSet<Object> sorted
                ? Collections.unmodifiableNavigableSet(sorted)
                : Collections.unmodifiableSet(set);
    }

    private Object toArray(Object elements, int start, int end) {
        Object array = Array.newInstance(javaClass.getComponentType(), end - start);
        if (array instanceof short[] shorts) {
            for (int i = start; i < end; i++) {
                shorts[i - start] = (short) ((int[]) elements)[i];
            }
        } else if (array instanceof char[] chars) {
            for (int i = start; i < end; i++) {
                chars[i - start] = (char) ((int[]) elements)[i];
            }
        } else if (end > start) {
            System.arraycopy(elements, start, array, 0, end - start);
        }
        return array;
    }
}
