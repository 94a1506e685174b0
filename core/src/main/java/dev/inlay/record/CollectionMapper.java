package dev.inlay.record;

import dev.inlay.record.JavaShape.Slot;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.MapVector;
import java.lang.reflect.Array;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Maps lists and maps: first all their elements at once, then each slot's share of them. */
final class CollectionMapper extends ColumnMapper {
    private final Class<?> javaClass;

    /** For the elements, or for the keys and the values. */
    private final ColumnMapper[] contents;

    CollectionMapper(Slot target, Class<?> javaClass, String path, ColumnMapper... contents) {
        super(target, path);
        this.javaClass = javaClass;
        this.contents = contents;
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
                if (javaClass == List.class) {
                    values[slot - from] = FixedList.copyOf((Object[]) elements, start - base, end - base);
                } else if (javaClass == Map.class) {
                    values[slot - from] = toMap((Object[]) elements, mapped, start - base, end - base);
                } else if (javaClass == Set.class) {
                    values[slot - from] = toSet((Object[]) elements, start - base, end - base, slot);
                } else {
                    values[slot - from] = toArray(elements, start, end);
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

    /** Of equal keys the last wins, as the format says. */
    private static Map<Object, Object> toMap(Object[] keys, Object[] values, int start, int end) {
        if (end - start <= 1) {
            return start == end ? Collections.emptyMap() : Collections.singletonMap(keys[start], values[start]);
        }
        Map<Object, Object> map = new LinkedHashMap<>(capacity(end - start));
        for (int i = start; i < end; i++) {
            map.put(keys[i], values[i]);
        }
        return Collections.unmodifiableMap(map);
    }

    private Set<Object> toSet(Object[] elements, int start, int end, int slot) {
        Set<Object> set = new LinkedHashSet<>(capacity(end - start));
        for (int i = start; i < end; i++) {
            if (!set.add(elements[i])) {
                throw misfit(slot, elements[i] + " occurs twice, which a Set would hide; use a List", null);
            }
        }
        return Collections.unmodifiableSet(set);
    }

    private static int capacity(int entries) {
        return entries + entries / 3 + 1;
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
