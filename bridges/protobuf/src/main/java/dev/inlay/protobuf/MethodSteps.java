package dev.inlay.protobuf;

import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.insertArguments;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds and joins the method handles that shred and assemble messages. */
final class MethodSteps {
    private static final Map<String, MethodHandle> FOUND = new ConcurrentHashMap<>();

    private MethodSteps() {}

    /** The only method of this name in a class of this package, with its first arguments bound. */
    static MethodHandle bound(MethodHandles.Lookup owner, String name, Object... arguments) {
        MethodHandle method =
                FOUND.computeIfAbsent(owner.lookupClass().getName() + "." + name, key -> find(owner, name));
        return insertArguments(method, 0, arguments);
    }

    private static MethodHandle find(MethodHandles.Lookup owner, String name) {
        Method method = Arrays.stream(owner.lookupClass().getDeclaredMethods())
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow();
        try {
            return owner.unreflect(method);
        } catch (IllegalAccessException e) {
            throw new LinkageError(name, e);
        }
    }

    /** Runs steps of this type in turn. The tree is balanced, so that the JIT inlines those of a wide message too. */
    static MethodHandle inOrder(List<MethodHandle> steps, MethodType type) {
        if (steps.size() < 2) {
            return steps.isEmpty() ? MethodHandles.empty(type) : steps.get(0);
        }
        MethodHandle first = inOrder(steps.subList(0, steps.size() / 2), type);
        return foldArguments(inOrder(steps.subList(steps.size() / 2, steps.size()), type), first);
    }

    /** What a handle threw. Neither accessors nor builders declare checked exceptions. */
    static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException known ? known : new UndeclaredThrowableException(thrown);
    }
}
