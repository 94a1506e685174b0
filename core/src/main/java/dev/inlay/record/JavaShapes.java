package dev.inlay.record;

import dev.inlay.SchemaException;
import dev.inlay.record.JavaShape.Component;
import dev.inlay.record.JavaShape.Slot;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.ValueClass;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the {@link JavaShape} of a record class. All reflection happens here. */
final class JavaShapes {
    private static final int BIG_INTEGER_DIGITS = 38;

    private final Lookup caller;
    private final Set<Class<?>> enclosing = new HashSet<>();

    private JavaShapes(Lookup caller) {
        this.caller = caller;
    }

    static JavaShape.Struct of(Class<?> recordClass, Lookup caller) {
        if (!recordClass.isRecord()) {
            throw new SchemaException(recordClass.getName() + " is not a record");
        }
        return new JavaShapes(caller).struct(recordClass, recordClass.getSimpleName());
    }

    private JavaShape.Struct struct(Class<?> recordClass, String label) {
        RecordComponent[] declared = recordClass.getRecordComponents();
        if (!enclosing.add(recordClass)) {
            throw new SchemaException(
                    label + " makes " + recordClass.getSimpleName() + " contain itself, which Parquet cannot store");
        } else if (declared.length == 0) {
            throw new SchemaException(label + " is a record without components, which Parquet cannot store");
        }
        try {
            Lookup lookup = lookupIn(recordClass);
            List<Component> components = new ArrayList<>();
            Class<?>[] parameters = new Class<?>[declared.length];
            for (int i = 0; i < declared.length; i++) {
                parameters[i] = declared[i].getType();
                components.add(new Site(declared[i]).component(lookup.unreflect(declared[i].getAccessor())));
            }
            checkDistinct(components);
            MethodHandle constructor = lookup.unreflectConstructor(recordClass.getDeclaredConstructor(parameters));
            enclosing.remove(recordClass);
            return new JavaShape.Struct(recordClass, components, new Assembler(constructor));
        } catch (ReflectiveOperationException e) {
            Module inlay = JavaShapes.class.getModule();
            throw new SchemaException(
                    "Inlay may not access " + recordClass.getName() + ". Add `opens " + recordClass.getPackageName()
                            + (inlay.isNamed() ? " to " + inlay.getName() : "") + ";` to the module-info.java of "
                            + recordClass.getModule().getName() + ", or pass RecordType.of("
                            + recordClass.getSimpleName() + ".class, MethodHandles.lookup())",
                    e);
        }
    }

    private Lookup lookupIn(Class<?> recordClass) {
        JavaShapes.class.getModule().addReads(recordClass.getModule());
        try {
            return MethodHandles.privateLookupIn(recordClass, caller);
        } catch (IllegalAccessException e) {
            // A public record in an exported package needs no more than this.
            return caller;
        }
    }

    private static void checkDistinct(List<Component> components) {
        Set<Object> namesAndIds = new HashSet<>();
        for (Component component : components) {
            if (!namesAndIds.add(component.name()) || (component.id() != null && !namesAndIds.add(component.id()))) {
                throw new SchemaException(
                        component.slot().label() + " has the same column name or field id as another component");
            }
        }
    }

    /** One component, whose annotations reach the values inside its lists, maps and optionals. */
    private final class Site {
        private final RecordComponent component;
        private final String label;
        private final Set<Class<?>> used = new HashSet<>();

        Site(RecordComponent component) {
            this.component = component;
            this.label = component.getDeclaringRecord().getSimpleName() + "." + component.getName();
        }

        Component component(MethodHandle getter) {
            Slot slot = slot(component.getAnnotatedType(), component.isAnnotationPresent(Required.class));
            for (Class<? extends Annotation> annotation :
                    List.of(Decimal.class, Unit.class, Truncate.class, NativeUuid.class)) {
                if (component.isAnnotationPresent(annotation) && !used.contains(annotation)) {
                    throw invalid("@" + annotation.getSimpleName() + " means nothing for this type");
                }
            }
            boolean mayBeMissing = component.isAnnotationPresent(MayBeMissing.class);
            if (mayBeMissing && !slot.nullable()) {
                throw invalid("@MayBeMissing needs a component that can be null, such as a box");
            }
            Name name = component.getAnnotation(Name.class);
            FieldId id = component.getAnnotation(FieldId.class);
            return new Component(
                    name == null ? component.getName() : name.value(),
                    id == null ? null : id.value(),
                    mayBeMissing,
                    slot,
                    getter);
        }

        private Slot slot(AnnotatedType type, boolean required) {
            if (type instanceof AnnotatedWildcardType wildcard && wildcard.getAnnotatedUpperBounds().length == 1) {
                return slot(wildcard.getAnnotatedUpperBounds()[0], required);
            }
            Class<?> raw = rawClass(type);
            boolean nullable = !required && !raw.isPrimitive() && !type.isAnnotationPresent(Required.class);
            if (raw != Optional.class) {
                return new Slot(label, shape(type, raw), nullable, false);
            }
            Slot content = slot(argument(type, 0), false);
            if (!nullable || !content.nullable() || content.optional()) {
                throw invalid("an Optional is stored as a null, so it cannot be required, a key, or in an Optional");
            }
            return new Slot(label, content.shape(), true, true);
        }

        private JavaShape shape(AnnotatedType type, Class<?> raw) {
            ValueClass valueClass = raw.isEnum() ? ValueClass.STRING : ValueClass.of(raw);
            if (valueClass != null) {
                return leaf(type, raw, valueClass);
            } else if (raw.isRecord()) {
                return struct(raw, label);
            } else if (raw == List.class || raw == Set.class) {
                return new JavaShape.Sequence(raw, slot(argument(type, 0), false));
            } else if (raw == Map.class) {
                return new JavaShape.Entries(slot(argument(type, 0), true), slot(argument(type, 1), false));
            } else if (type instanceof AnnotatedArrayType array
                    && raw.getComponentType().isPrimitive()) {
                return new JavaShape.Sequence(raw, slot(array.getAnnotatedGenericComponentType(), true));
            }
            throw unsupported(type);
        }

        private JavaShape.Leaf leaf(AnnotatedType type, Class<?> raw, ValueClass valueClass) {
            boolean number = valueClass == ValueClass.BIG_DECIMAL || valueClass == ValueClass.BIG_INTEGER;
            boolean time = valueClass == ValueClass.TIME
                    || valueClass == ValueClass.DATE_TIME
                    || valueClass == ValueClass.INSTANT;
            Decimal digits = number ? find(type, Decimal.class) : null;
            Unit annotatedUnit = time ? find(type, Unit.class) : null;
            TimeUnit unit = annotatedUnit == null ? TimeUnit.MICROS : annotatedUnit.value();
            PrimitiveType written = switch (valueClass) {
                case BIG_INTEGER -> digits == null ? Type.decimal(BIG_INTEGER_DIGITS, 0) : decimal(digits);
                case BIG_DECIMAL -> digits == null ? null : decimal(digits);
                case UUID -> find(type, NativeUuid.class) == null ? Type.string() : Type.uuid();
                case TIME -> Type.time(unit);
                case DATE_TIME -> Type.localTimestamp(unit);
                case INSTANT -> Type.timestamp(unit);
                default -> valueClass.columnType();
            };
            return new JavaShape.Leaf(
                    raw, valueClass, written, digits != null, time && find(type, Truncate.class) != null);
        }

        private PrimitiveType decimal(Decimal digits) {
            try {
                return Type.decimal(digits.precision(), digits.scale());
            } catch (SchemaException e) {
                throw e.at(label);
            }
        }

        private <A extends Annotation> @Nullable A find(AnnotatedType type, Class<A> annotation) {
            used.add(annotation);
            A nearest = type.getAnnotation(annotation);
            return nearest != null ? nearest : component.getAnnotation(annotation);
        }

        private Class<?> rawClass(AnnotatedType type) {
            java.lang.reflect.Type plain =
                    type.getType() instanceof ParameterizedType generic ? generic.getRawType() : type.getType();
            if (plain instanceof Class<?> raw) {
                return raw;
            }
            throw unsupported(type);
        }

        private AnnotatedType argument(AnnotatedType type, int index) {
            if (type instanceof AnnotatedParameterizedType generic) {
                return generic.getAnnotatedActualTypeArguments()[index];
            }
            throw invalid(type.getType().getTypeName() + " needs its type arguments");
        }

        private SchemaException unsupported(AnnotatedType type) {
            return invalid(type.getType().getTypeName() + " cannot be mapped. Use a primitive or its box, String,"
                    + " byte[], an enum, BigDecimal, BigInteger, UUID, LocalDate, LocalTime, LocalDateTime, Instant, a"
                    + " record, List, Set, Map, Optional or an array of primitives");
        }

        private SchemaException invalid(String problem) {
            return new SchemaException(label + ": " + problem);
        }
    }
}
