package dev.inlay.record;

import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.ListType;
import dev.inlay.schema.MapType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.ValueClass;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a Java type is to Parquet, whatever file it meets. */
sealed interface JavaShape {
    /** The type it is written as. */
    Type type(String label);

    /**
     * A value of one column; an enum counts as text.
     *
     * @param written null for a {@code BigDecimal} of unknown digits, which can only be read
     * @param annotatedDigits whether {@link Decimal} gave the written type
     */
    record Leaf(
            Class<?> javaClass,
            ValueClass valueClass,
            @Nullable PrimitiveType written,
            boolean annotatedDigits,
            boolean truncate)
            implements JavaShape {
        @Override
        public PrimitiveType type(String label) {
            if (written == null) {
                throw new SchemaException(label + " is a BigDecimal, so writing it needs its digits, such as"
                        + " @Decimal(precision = 12, scale = 2)");
            }
            return written;
        }
    }

    /** A {@code List}, a {@code Set} or an array of primitives. */
    record Sequence(Class<?> javaClass, Slot element) implements JavaShape {
        @Override
        public Type type(String label) {
            return new ListType(element.field("element", null));
        }
    }

    /** A {@code Map}. */
    record Entries(Slot key, Slot value) implements JavaShape {
        @Override
        public Type type(String label) {
            return new MapType(key.field("key", null), value.field("value", null));
        }
    }

    /** A record. */
    record Struct(Class<?> javaClass, List<Component> components, Assembler assembler) implements JavaShape {
        @Override
        public StructType type(String label) {
            List<Field> fields = new ArrayList<>();
            for (Component component : components) {
                fields.add(component.slot().field(component.name(), component.id()));
            }
            return new StructType(fields);
        }
    }

    /**
     * A place that holds a value: a component, an element, a key or a map's value.
     *
     * @param label the component it is or lies in, as {@code Order.items}
     * @param optional whether the value is wrapped in an {@code Optional}
     */
    record Slot(String label, JavaShape shape, boolean nullable, boolean optional) {
        Field field(String name, @Nullable Integer id) {
            return new Field(name, shape.type(label), nullable, id);
        }
    }

    /** A record's component, with its column's name and id. */
    record Component(String name, @Nullable Integer id, boolean mayBeMissing, Slot slot, MethodHandle getter) {}
}
