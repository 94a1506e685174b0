package dev.inlay.record;

import dev.inlay.SchemaException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;

/** Turns the members of an application's classes into method handles, with no more access than the caller has. */
final class Access {
    private final Lookup caller;

    Access(Lookup caller) {
        this.caller = caller;
    }

    /** Calls a method or a constructor, or gets a field. */
    MethodHandle handle(Member member) {
        return handle(member, false);
    }

    /** Calls a method, or sets a field. */
    MethodHandle setter(Member member) {
        return handle(member, true);
    }

    private MethodHandle handle(Member member, boolean sets) {
        Class<?> owner = member.getDeclaringClass();
        Lookup lookup = lookupIn(owner);
        try {
            if (member instanceof Field field) {
                return sets ? lookup.unreflectSetter(field) : lookup.unreflectGetter(field);
            }
            return (member instanceof Method method
                            ? lookup.unreflect(method)
                            : lookup.unreflectConstructor((Constructor<?>) member))
                    .asFixedArity();
        } catch (IllegalAccessException e) {
            Module inlay = Access.class.getModule();
            throw new SchemaException(
                    "Inlay may not access " + owner.getName() + ". Add `opens " + owner.getPackageName()
                            + (inlay.isNamed() ? " to " + inlay.getName() : "") + ";` to the module-info.java of "
                            + owner.getModule().getName() + ", or pass RecordType.of("
                            + owner.getSimpleName() + ".class, MethodHandles.lookup())",
                    e);
        }
    }

    private Lookup lookupIn(Class<?> owner) {
        Access.class.getModule().addReads(owner.getModule());
        try {
            return MethodHandles.privateLookupIn(owner, caller);
        } catch (IllegalAccessException e) {
            // The public members of a public class in an exported package need no more than this.
            return caller;
        }
    }
}
