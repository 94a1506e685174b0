package dev.inlay.record;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Knows the collections and maps that hold their elements themselves, so that iterating over them runs no code of the
 * application. They go by exact class, since a subclass or an unmodifiable view may fetch or change its elements.
 */
public final class PlainCollections {
    private static final Set<Class<?>> IMMUTABLE = classesOf(
            List.of(),
            List.of(1),
            List.of(1, 2).subList(0, 1),
            Set.of(),
            Set.of(1),
            Map.of(),
            Map.of(1, 1),
            Collections.emptyList(),
            Collections.emptySet(),
            Collections.emptyMap(),
            Collections.singletonList(1),
            Collections.singleton(1),
            Collections.singletonMap(1, 1),
            new FixedList<>(new Object[0]));

    @SuppressWarnings("JdkObsolete") // Applications use linked lists.
    private static final Set<Class<?>> MUTABLE = classesOf(
            new ArrayList<>(),
            new ArrayList<>().subList(0, 0),
            Arrays.asList(),
            new ArrayDeque<>(),
            new LinkedList<>(),
            new CopyOnWriteArrayList<>(),
            new HashSet<>(),
            new LinkedHashSet<>(),
            new HashMap<>(),
            new HashMap<>().values(),
            new LinkedHashMap<>(),
            new LinkedHashMap<>().values(),
            new TreeMap<>());

    private PlainCollections() {}

    private static Set<Class<?>> classesOf(Object... examples) {
        return Stream.of(examples).map(Object::getClass).collect(Collectors.toUnmodifiableSet());
    }

    /** Whether this is such a collection or map. That says nothing of its elements. */
    public static boolean isPlain(Object container) {
        return container.getClass() == ArrayList.class
                || MUTABLE.contains(container.getClass())
                || isImmutable(container);
    }

    /** Whether it is one that can never get other elements. */
    static boolean isImmutable(Object container) {
        return IMMUTABLE.contains(container.getClass());
    }
}
