package dev.inlay.record;

import static java.lang.invoke.MethodType.methodType;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.record.JavaShape.Component;
import dev.inlay.record.JavaShape.Slot;
import dev.inlay.schema.TimeUnit;
import dev.inlay.vector.ValueForm;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The shapes of classes that Inlay itself converts. Each method is given the way to the shapes of their parts. */
final class DerivedShapes {
    private static final MethodHandle APPLY =
            Handles.find(MethodHandles.lookup(), "apply", Object.class, Function.class, Object.class);

    private DerivedShapes() {}

    static Object apply(Function<Object, Object> function, Object argument) {
        return function.apply(argument);
    }

    /** The {@link ValueForm}s of a class, after the one that an annotation prefers; null if it has none. */
    static @Nullable JavaShape forms(
            Class<?> raw, @Nullable JavaShape preferred, String label, Function<ValueForm.Part, JavaShape> shapes) {
        List<JavaShape> forms = new ArrayList<>(preferred == null ? List.of() : List.of(preferred));
        for (ValueForm form : ValueForm.of(raw)) {
            if (form.isStruct()) {
                forms.add(struct(raw, form, label, shapes));
            } else {
                ValueForm.Part only = form.parts().get(0);
                forms.add(new JavaShape.Converted(raw, shapes.apply(only), only.getter(), form::assemble));
            }
        }
        return forms.isEmpty() ? null : new JavaShape.Forms(raw, forms);
    }

    private static JavaShape struct(
            Class<?> raw, ValueForm form, String label, Function<ValueForm.Part, JavaShape> shapes) {
        List<Component> components = new ArrayList<>();
        for (ValueForm.Part part : form.parts()) {
            Slot slot = new Slot(label + "." + part.name(), shapes.apply(part), false, Wrapper.NONE);
            components.add(new Component(part.name(), null, false, slot, APPLY.bindTo(part.getter())));
        }
        Function<Object[], Object> assemble = form::assemble;
        return new JavaShape.Struct(raw, components, Assembler.collecting(APPLY.bindTo(assemble)), false);
    }

    /** A {@code Duration} as a whole number of a unit. */
    static JavaShape count(TimeUnit unit, boolean truncate, Function<DeclaredType, JavaShape> shapes) {
        Duration step = Duration.ofNanos(unit.nanos());
        Function<Object, Object> toCount = value -> {
            long count = ((Duration) value).dividedBy(step);
            if (!truncate && !step.multipliedBy(count).equals(value)) {
                throw new InvalidValueException(
                        value + " is finer than " + unit + "; @Truncate drops the extra digits");
            }
            return count;
        };
        return new JavaShape.Converted(
                Duration.class,
                shapes.apply(DeclaredType.of(Long.class)),
                toCount,
                count -> step.multipliedBy((Long) count));
    }

    /** A Kotlin value class where it is boxed, stored as its content, as it is where it is not. */
    static JavaShape valueClass(DeclaredType type, Access access, Function<DeclaredType, JavaShape> shapes) {
        Class<?> raw = type.raw();
        Field field = Arrays.stream(raw.getDeclaredFields())
                .filter(ClassMembers::holdsState)
                .findFirst()
                .orElseThrow();
        DeclaredType content = Objects.requireNonNull(KotlinClass.of(raw))
                .refine(field.getName(), DeclaredType.of(field.getAnnotatedType(), type.bindings()));
        Class<?> boxed = methodType(content.raw()).wrap().returnType();
        try {
            // The first of these runs the class's init blocks.
            MethodHandle create = MethodHandles.filterReturnValue(
                    access.handle(raw.getDeclaredMethod("constructor-impl", field.getType())),
                    access.handle(raw.getDeclaredMethod("box-impl", field.getType())));
            return new JavaShape.Converted(
                    raw,
                    shapes.apply(content.raw().isPrimitive() ? DeclaredType.of(boxed) : content),
                    function(access.handle(raw.getDeclaredMethod("unbox-impl"))),
                    function(create));
        } catch (NoSuchMethodException e) {
            throw new SchemaException("The value class " + raw.getName() + " needs a converter: RecordType.with", e);
        }
    }

    private static Function<Object, Object> function(MethodHandle handle) {
        MethodHandle generic = handle.asType(methodType(Object.class, Object.class));
        return argument -> {
            try {
                return (Object) generic.invokeExact(argument);
            } catch (Throwable e) {
                throw Handles.unchecked(e);
            }
        };
    }
}
