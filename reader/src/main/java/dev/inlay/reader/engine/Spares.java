package dev.inlay.reader.engine;

import java.util.ArrayDeque;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Objects that wait to be used again. A thread that gives one back and soon takes one gets its own, which is in its
 * cache, and meets no other thread at a lock. Thread-safe.
 */
final class Spares<T> {
    private static final int MOST_PLACES = 128;

    /** Places lie a cache line apart. */
    private static final int STRIDE = 16;

    private final AtomicReferenceArray<@Nullable T> places;

    /** Those that found their thread's place taken. Guarded by this. */
    private final ArrayDeque<T> others = new ArrayDeque<>();

    Spares(int threads) {
        this.places = new AtomicReferenceArray<>(STRIDE * (threads == 1 ? 1 : 2 * Math.min(threads, MOST_PLACES / 2)));
    }

    private int ownPlace() {
        return (int) (Thread.currentThread().getId() * STRIDE % places.length());
    }

    /** Null if there is none. A thread takes another's only as a last resort, so that no more are made than are in use. */
    @Nullable
    T take() {
        T spare = places.getAndSet(ownPlace(), null);
        if (spare == null) {
            synchronized (this) {
                spare = others.poll();
            }
        }
        for (int place = 0; spare == null && place < places.length(); place += STRIDE) {
            spare = places.get(place) == null ? null : places.getAndSet(place, null);
        }
        return spare;
    }

    void give(T spare) {
        T older = places.getAndSet(ownPlace(), spare);
        if (older != null) {
            synchronized (this) {
                others.push(older);
            }
        }
    }

    synchronized void clear() {
        others.clear();
        for (int place = 0; place < places.length(); place += STRIDE) {
            places.set(place, null);
        }
    }
}
