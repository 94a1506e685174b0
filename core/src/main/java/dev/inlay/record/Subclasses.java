package dev.inlay.record;

import dev.inlay.InvalidValueException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Optional;

/** Refuses to write an object as a superclass that lacks some of its fields. Proxies add none, and pass if only getters are called. */
final class Subclasses {
    /** A field of the nearest class in the chain of superclasses that has any. */
    private static final ClassValue<Optional<Field>> NEAREST_FIELD = new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> type) {
            for (Field field : type.getDeclaredFields()) {
                if (ClassMembers.holdsState(field)
                        && !Modifier.isTransient(field.getModifiers())
                        && !field.isAnnotationPresent(Ignored.class)) {
                    return Optional.of(field);
                }
            }
            return type.getSuperclass() == null ? Optional.empty() : get(type.getSuperclass());
        }
    };

    /** Proxy generators put a dollar in the name of the field that leads to the real object. */
    private static final ClassValue<Boolean> IS_PROXY = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return Arrays.stream(type.getDeclaredFields())
                    .anyMatch(field -> !Modifier.isStatic(field.getModifiers())
                            && !field.isSynthetic()
                            && !ClassMembers.holdsState(field));
        }
    };

    private Subclasses() {}

    /** A proxy passes calls on to the real object, and leaves its own fields empty. */
    static void checkHoldsField(String field, Object value) {
        if (IS_PROXY.get(value.getClass())) {
            throw new InvalidValueException("A " + value.getClass().getName() + " is a proxy, whose field '" + field
                    + "' need not hold the value. Write the object behind it, or add a getter of the field's type");
        }
    }

    static void checkNothingIsLost(Class<?> declared, Object value) {
        Field field = NEAREST_FIELD.get(value.getClass()).orElse(null);
        if (field != null && !field.getDeclaringClass().isAssignableFrom(declared)) {
            throw new InvalidValueException("A " + value.getClass().getName() + " cannot be written as a "
                    + declared.getSimpleName() + ", since its field '" + field.getName()
                    + "' would be lost. Declare the subclass instead, or seal " + declared.getSimpleName());
        }
    }
}
