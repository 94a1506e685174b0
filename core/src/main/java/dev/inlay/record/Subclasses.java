package dev.inlay.record;

import dev.inlay.InvalidValueException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Optional;

/** Refuses to write an object as a superclass that lacks some of its fields. Proxies add none, and pass. */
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

    private Subclasses() {}

    static void checkNothingIsLost(Class<?> declared, Object value) {
        Field field = NEAREST_FIELD.get(value.getClass()).orElse(null);
        if (field != null && !field.getDeclaringClass().isAssignableFrom(declared)) {
            throw new InvalidValueException("A " + value.getClass().getName() + " cannot be written as a "
                    + declared.getSimpleName() + ", since its field '" + field.getName()
                    + "' would be lost. Declare the subclass instead, or seal " + declared.getSimpleName());
        }
    }
}
