package dev.inlay.record;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The class that is made for each declared type of collection or map. */
@SuppressWarnings({"ImmutableEnumChecker", "JdkObsolete"})
enum Container {
    LIST(List.class, Collection.class, ArrayList.class),
    LINKED_LIST(LinkedList.class, Deque.class),
    ARRAY_DEQUE(ArrayDeque.class),
    SET(Set.class, HashSet.class, LinkedHashSet.class),
    SORTED_SET(SortedSet.class, NavigableSet.class, TreeSet.class),
    ENUM_SET(EnumSet.class),
    MAP(Map.class, HashMap.class, LinkedHashMap.class),
    SORTED_MAP(SortedMap.class, NavigableMap.class, TreeMap.class),
    ENUM_MAP(EnumMap.class);

    private final List<Class<?>> declared;

    Container(Class<?>... declared) {
        this.declared = List.of(declared);
    }

    static @Nullable Container of(Class<?> raw) {
        for (Container container : values()) {
            if (container.declared.contains(raw)) {
                return container;
            }
        }
        return null;
    }

    boolean isMap() {
        return Map.class.isAssignableFrom(declared.get(0));
    }

    boolean isSorted() {
        return this == SORTED_SET || this == SORTED_MAP;
    }

    boolean holdsNullElements() {
        return this == LIST || this == LINKED_LIST || this == SET;
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    Collection<Object> newCollection(int size, Class<?> element) {
        return switch (this) {
            case LIST -> new ArrayList<>(size);
            case LINKED_LIST -> new LinkedList<>();
            case ARRAY_DEQUE -> new ArrayDeque<>(size);
            case SORTED_SET -> new TreeSet<>();
            case ENUM_SET -> EnumSet.noneOf((Class) element);
            default -> new LinkedHashSet<>(capacity(size));
        };
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    Map<Object, Object> newMap(int size, Class<?> key) {
        return this == MAP
                ? new LinkedHashMap<>(capacity(size))
                : this == ENUM_MAP ? new EnumMap(key) : new TreeMap<>();
    }

    private static int capacity(int entries) {
        return entries + entries / 3 + 1;
    }
}
