package dev.inlay.record;

import static java.lang.invoke.MethodType.methodType;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes a sealed type look like a record with a component for each subtype, of which exactly one is not null. */
final class SealedTypes {
    private SealedTypes() {}

    /** The direct subtypes, or none if the type is not sealed. */
    static List<Class<?>> permitted(Class<?> type) {
        if (type.isSealed()) {
            return type.isEnum() ? List.of() : List.of(type.getPermittedSubclasses());
        }
        KotlinClass kotlin = KotlinClass.of(type);
        return kotlin == null ? List.of() : kotlin.sealedSubclasses();
    }

    /** The classes that an object of this type can have, through all levels of sealing. */
    static List<Class<?>> concrete(Class<?> type) {
        List<Class<?>> permitted = permitted(type);
        Set<Class<?>> found = new LinkedHashSet<>();
        if (permitted.isEmpty() || !Modifier.isAbstract(type.getModifiers())) {
            found.add(type);
        }
        for (Class<?> subtype : permitted) {
            found.addAll(concrete(subtype));
        }
        return new ArrayList<>(found);
    }

    /** The getter of a subtype's component. */
    static MethodHandle selector(Class<?> subtype) {
        MethodHandle select =
                Handles.find(MethodHandles.lookup(), "select", Object.class, Class.class, boolean.class, Object.class);
        return MethodHandles.insertArguments(
                select, 0, subtype, !permitted(subtype).isEmpty());
    }

    static @Nullable Object select(Class<?> subtype, boolean exactly, Object value) {
        return (exactly ? value.getClass() == subtype : subtype.isInstance(value)) ? value : null;
    }

    static Assembler assembler(Class<?> type) {
        MethodHandle only = Handles.find(MethodHandles.lookup(), "only", Object.class, Class.class, Object[].class);
        return Assembler.collecting(only.bindTo(type));
    }

    static Object only(Class<?> type, @Nullable Object[] subtypes) {
        Object found = null;
        for (Object each : subtypes) {
            if (each != null && found != null) {
                throw new InvalidValueException("a " + type.getSimpleName() + " cannot be both "
                        + found.getClass().getSimpleName() + " and "
                        + each.getClass().getSimpleName());
            }
            found = each == null ? found : each;
        }
        if (found == null) {
            throw new InvalidValueException("no field is set that stands for a subtype of " + type.getSimpleName()
                    + "; the file may have a subtype that this program lacks");
        }
        return found;
    }

    /** A subtype without properties, as a boolean that is true where the object is of that type. */
    static JavaShape flag(Class<?> subtype, MethodHandle create, JavaShape bool) {
        MethodHandle generic = create.asType(methodType(Object.class));
        Function<Object, Object> toFlag = value -> {
            Subclasses.checkNothingIsLost(subtype, value);
            return true;
        };
        return new JavaShape.Converted(subtype, bool, toFlag, flag -> {
            try {
                return (Boolean) flag ? (Object) generic.invokeExact() : null;
            } catch (Throwable e) {
                throw Handles.unchecked(e);
            }
        });
    }

    /** Gets the one instance of a Kotlin {@code object}. */
    static MethodHandle kotlinObject(Class<?> type, Access access) {
        try {
            return access.handle(type.getDeclaredField("INSTANCE"));
        } catch (NoSuchFieldException e) {
            throw new SchemaException("The object " + type.getName() + " has no INSTANCE; was its jar shrunk?", e);
        }
    }
}
