package dev.inlay.record;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.List;

/** The checked exceptions of method handles, in one place. */
final class Handles {
    private Handles() {}

    /** A static method of the class that made {@code lookup}. */
    static MethodHandle find(Lookup lookup, String name, Class<?> result, Class<?>... parameters) {
        try {
            return lookup.findStatic(lookup.lookupClass(), name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }

    /** Calls handles of one type that return nothing. The tree is balanced, to stay within the depth that the JIT inlines. */
    static MethodHandle inOrder(List<MethodHandle> steps) {
        int half = steps.size() / 2;
        return half == 0
                ? steps.get(0)
                : MethodHandles.foldArguments(
                        inOrder(steps.subList(half, steps.size())), inOrder(steps.subList(0, half)));
    }

    /** What a handle threw, wrapped if it is a checked exception. */
    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException unchecked ? unchecked : new UndeclaredThrowableException(thrown);
    }
}
