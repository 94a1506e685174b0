package dev.inlay.protobuf;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.guardWithTest;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import dev.inlay.SchemaException;
import dev.inlay.schema.Field;
import dev.inlay.schema.MapType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.VectorBuilder;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The schema of a type of message, and the one method handle, composed of {@link ShreddingSteps}, that fills it. */
final class MessageShredder {
    /** Types that refer to one another multiply their columns with each level, and would soon fill any memory. */
    private static final int MAX_FIELDS = 50_000;

    final Schema schema;

    /** The enums that have columns. */
    final List<EnumDescriptor> enums;

    private final MethodHandle row;

    MessageShredder(MessageAccess root, MessageLayout layout) {
        Compiler compiler = new Compiler(layout);
        Shredding whole = compiler.struct(root, BatchBuilder.class, "");
        schema = Schema.of(whole.type.children()).withName(root.descriptor.getFullName());
        enums = List.copyOf(compiler.enums);
        row = whole.append;
    }

    void append(BatchBuilder builder, Object message) {
        try {
            row.invokeExact(builder, message);
        } catch (Throwable e) {
            throw MethodSteps.unchecked(e);
        }
    }

    /** A column's type, and the handle that gives its builder one value: {@code (builder, value)void}. */
    private record Shredding(Type type, MethodHandle append) {
        MethodHandle boxed() {
            return append.asType(append.type().changeParameterType(1, Object.class));
        }
    }

    private static final class Compiler {
        private final MessageLayout layout;
        private final Set<EnumDescriptor> enums = new LinkedHashSet<>();

        /** The messages around the field that is being compiled. */
        private final List<Descriptor> enclosing = new ArrayList<>();

        private int fieldCount;

        Compiler(MessageLayout layout) {
            this.layout = layout;
        }

        /** The handle fills the children of a {@code parent}, and does not end its value. */
        Shredding struct(MessageAccess message, Class<?> parent, String path) {
            enclosing.add(message.descriptor);
            fieldCount += message.descriptor.getFields().size();
            List<Field> columns = new ArrayList<>();
            List<MethodHandle> steps = new ArrayList<>();
            for (FieldDescriptor field : message.descriptor.getFields()) {
                String inner = path.isEmpty() ? field.getName() : path + "." + field.getName();
                Shredding column = field(message, field, inner);
                if (column == null) {
                    steps.add(dropArguments(step("refuseIfSet", field, inner, layout), 0, parent));
                    continue;
                }
                MethodHandle child = step(parent == BatchBuilder.class ? "column" : "child", columns.size());
                steps.add(filterArguments(column.append, 0, child));
                boolean nullable = field.hasPresence() && !field.isRequired();
                columns.add(new Field(field.getName(), column.type, nullable, field.getNumber()));
            }
            enclosing.remove(enclosing.size() - 1);
            return new Shredding(
                    new StructType(columns),
                    checked(message, MethodSteps.inOrder(steps, methodType(void.class, parent, Object.class)), path));
        }

        /** Takes the message that holds the field. Null if the field lies too deep for a column. */
        private @Nullable Shredding field(MessageAccess owner, FieldDescriptor field, String path) {
            Shredding value = value(owner, field, path);
            if (value == null) {
                return null;
            } else if (field.isMapField()) {
                Shredding key = scalar(FieldAccess.keyOf(field));
                value = new Shredding(
                        new MapType(Field.required("key", key.type), Field.required("value", value.type)),
                        step("map", key.boxed(), value.boxed()));
            } else if (field.isRepeated()) {
                value = new Shredding(Type.listOfRequired(value.type), step("list", value.boxed()));
            }
            FieldAccess access = owner.field(field);
            MethodHandle append = filterArguments(value.append, 1, access.getter());
            if (field.getJavaType() == JavaType.STRING && !field.needsUtf8Check() && !owner.isDynamic()) {
                append = foldArguments(append, 1, step("checkUtf8", field, path, access.getter()));
            }
            MethodHandle has = access.has();
            if (has != null) {
                append = guardWithTest(dropArguments(has, 0, VectorBuilder.class), append, step("absent"));
            }
            return new Shredding(value.type, append);
        }

        private @Nullable Shredding value(MessageAccess owner, FieldDescriptor field, String path) {
            FieldDescriptor value = FieldAccess.valueOf(field);
            return value.getJavaType() == JavaType.MESSAGE ? message(owner.typeOf(field), path) : scalar(value);
        }

        private Shredding scalar(FieldDescriptor field) {
            boolean unsigned = FieldAccess.isUnsigned(field);
            return switch (field.getJavaType()) {
                case INT -> new Shredding(unsigned ? Type.integer(32, false) : Type.int32(), step("int32"));
                case LONG -> new Shredding(unsigned ? Type.integer(64, false) : Type.int64(), step("int64"));
                case FLOAT -> new Shredding(Type.float32(), step("float32"));
                case DOUBLE -> new Shredding(Type.float64(), step("float64"));
                case BOOLEAN -> new Shredding(Type.bool(), step("bool"));
                case STRING -> new Shredding(Type.string(), step("string"));
                case BYTE_STRING -> new Shredding(Type.binary(), step("bytes"));
                case ENUM -> {
                    enums.add(field.getEnumType());
                    yield new Shredding(Type.enumeration(), step("enumeration", field.getEnumType()));
                }
                case MESSAGE -> throw new IllegalArgumentException(field + " is no scalar");
            };
        }

        private @Nullable Shredding message(MessageAccess message, String path) {
            List<FieldDescriptor> fields = message.descriptor.getFields();
            WellKnownType known = layout.unwraps() ? WellKnownType.of(message.descriptor) : null;
            int recursion = Collections.frequency(enclosing, message.descriptor);
            // parquet-protobuf 1.17 reads an unwrapped UInt32Value only from an int64 that has the wrong sign.
            if (known == WellKnownType.WRAPPER && fields.get(0).getType() != FieldDescriptor.Type.UINT32) {
                Shredding value = requireNonNull(field(message, fields.get(0), path));
                return new Shredding(value.type, checked(message, value.append, path));
            } else if (known == WellKnownType.TIMESTAMP) {
                MethodHandle append = filterArguments(
                        step("timestamp", layout.unit(), path),
                        1,
                        message.field(fields.get(0)).getter(),
                        message.field(fields.get(1)).getter());
                append = permuteArguments(append, methodType(void.class, VectorBuilder.class, Object.class), 0, 1, 1);
                return new Shredding(Type.timestamp(layout.unit()), checked(message, append, path));
            } else if (fields.isEmpty() || recursion > layout.maxRecursion()) {
                // Parquet has no struct without fields, so an Empty is stored serialized too.
                return fields.isEmpty() || layout.deepAsBytes()
                        ? new Shredding(Type.binary(), step("serialized", message, path))
                        : null;
            } else if (fieldCount > MAX_FIELDS || enclosing.size() > Schema.MAX_DEPTH) {
                throw new SchemaException(
                        enclosing.get(0).getFullName() + " has too many columns; lower" + " withMaxRecursion from "
                                + layout.maxRecursion() + ", and keep the rest with withDeepMessagesAsBytes");
            }
            Shredding struct = struct(message, VectorBuilder.class, path);
            return struct.type.children().isEmpty()
                    ? null
                    : new Shredding(struct.type, foldArguments(step("endStruct"), struct.append));
        }

        /** Puts the checks of a whole message before its handle. */
        private MethodHandle checked(MessageAccess message, MethodHandle append, String path) {
            if (!layout.dropsUnknownFields()) {
                if (message.descriptor.isExtendable()) {
                    append = foldArguments(append, 1, step("refuseExtensions", path));
                }
                append = foldArguments(append, 1, step("refuseUnknownFields", path));
            }
            return message.isDynamic() ? filterArguments(append, 1, step("conform", message, path)) : append;
        }

        private static MethodHandle step(String name, Object... arguments) {
            return MethodSteps.bound(ShreddingSteps.LOOKUP, name, arguments);
        }
    }
}
