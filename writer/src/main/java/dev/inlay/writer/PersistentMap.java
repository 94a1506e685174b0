package dev.inlay.writer;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map that is changed in constant time, so that options can be set for thousands of columns one by one.
 * Each version records its change, and the changes are played back when the entries are first asked for.
 */
final class PersistentMap<K, V extends @Nullable Object> {
    private sealed interface State<K, V extends @Nullable Object> {}

    private record Entries<K, V extends @Nullable Object>(Map<K, V> map) implements State<K, V> {}

    private record Change<K, V extends @Nullable Object>(PersistentMap<K, V> before, Consumer<Map<K, V>> edit)
            implements State<K, V> {}

    private volatile State<K, V> state;

    private PersistentMap(State<K, V> state) {
        this.state = state;
    }

    static <K, V extends @Nullable Object> PersistentMap<K, V> empty() {
        return new PersistentMap<>(new Entries<K, V>(Collections.emptyMap()));
    }

    /** The map after an edit, which may be run any number of times and must do the same each time. */
    PersistentMap<K, V> edited(Consumer<Map<K, V>> edit) {
        return new PersistentMap<>(new Change<>(this, edit));
    }

    /** Unmodifiable, and in the order of insertion. */
    Map<K, V> entries() {
        Deque<Consumer<Map<K, V>>> edits = new ArrayDeque<>();
        State<K, V> earlier = state;
        while (earlier instanceof Change<K, V> change) {
            edits.push(change.edit);
            earlier = change.before.state;
        }
        Map<K, V> entries = ((Entries<K, V>) earlier).map;
        if (!edits.isEmpty()) {
            Map<K, V> edited = new LinkedHashMap<>(entries);
            edits.forEach(edit -> edit.accept(edited));
            entries = Collections.unmodifiableMap(edited);
            state = new Entries<>(entries);
        }
        return entries;
    }
}
