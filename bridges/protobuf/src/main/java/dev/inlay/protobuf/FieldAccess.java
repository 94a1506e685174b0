package dev.inlay.protobuf;

import static java.lang.invoke.MethodHandles.arrayElementGetter;
import static java.lang.invoke.MethodHandles.collectArguments;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.Message;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gets and sets one field: through the accessors that protoc generated, or else through its descriptor.
 *
 * <p>Messages and builders are passed as {@code Object}. A value has its {@link #carrier}. An enum's value comes as an
 * {@code Integer} or an {@code EnumLite}, and is set to what {@link #enumValue} gives.
 *
 * @param getter gives a message's value, {@code List} or {@code Map}
 * @param has tells whether a message has the field; null for a field without presence
 * @param store gives a builder values from arrays of carriers, which are passed as {@code Object}. It takes
 *     {@code (builder, values, index)} for a single value, {@code (builder, values, from, to)} for the elements of a
 *     list, and {@code (builder, keys, values, index)} for one entry of a map.
 * @param enumValues what the setter takes for the number of an enum's value
 */
record FieldAccess(
        FieldDescriptor field,
        MethodHandle getter,
        @Nullable MethodHandle has,
        MethodHandle store,
        IntFunction<Object> enumValues) {
    static FieldAccess of(MessageAccess owner, FieldDescriptor field) {
        try {
            return owner.isDynamic() ? reflective(field) : generated(owner, field);
        } catch (NoSuchMethodException | IllegalAccessException e) {
            // protoc renames the accessors of a field whose name clashes, such as "class".
            return reflective(field);
        }
    }

    static FieldDescriptor keyOf(FieldDescriptor map) {
        return map.getMessageType().findFieldByNumber(1);
    }

    /** The field that describes each single value: that of a map's entries, or else the field itself. */
    static FieldDescriptor valueOf(FieldDescriptor field) {
        return field.isMapField() ? field.getMessageType().findFieldByNumber(2) : field;
    }

    static boolean isUnsigned(FieldDescriptor field) {
        return switch (field.getType()) {
            case UINT32, FIXED32, UINT64, FIXED64 -> true;
            default -> false;
        };
    }

    /** The Java type of a number or a boolean, and else {@code Object}. */
    static Class<?> carrier(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case INT -> int.class;
            case LONG -> long.class;
            case FLOAT -> float.class;
            case DOUBLE -> double.class;
            case BOOLEAN -> boolean.class;
            default -> Object.class;
        };
    }

    /** The value to store for a number, or null if the enum is closed and lacks it. */
    @Nullable
    Object enumValue(int number) {
        FieldDescriptor value = valueOf(field);
        boolean fits =
                !value.legacyEnumFieldTreatedAsClosed() || value.getEnumType().findValueByNumber(number) != null;
        return fits ? enumValues.apply(number) : null;
    }

    /** Takes accessors only if all are there, since a message also inherits getters, such as getSerializedSize. */
    private static FieldAccess generated(MessageAccess owner, FieldDescriptor field)
            throws NoSuchMethodException, IllegalAccessException {
        Class<?> message = owner.prototype.getClass();
        Class<?> builder = owner.prototype.newBuilderForType().getClass();
        FieldDescriptor value = valueOf(field);
        boolean byNumber = value.getJavaType() == JavaType.ENUM && !value.legacyEnumFieldTreatedAsClosed();
        String name = javaName(field);
        String stem = byNumber ? name + "Value" : name;
        Class<?> valueClass = switch (value.getJavaType()) {
            case STRING -> String.class;
            case BYTE_STRING -> ByteString.class;
            case MESSAGE -> owner.typeOf(field).prototype.getClass();
            case ENUM -> byNumber ? int.class : enumClass(message, field, name);
            default -> carrier(value);
        };
        Method getter =
                message.getMethod("get" + stem + (field.isMapField() ? "Map" : field.isRepeated() ? "List" : ""));
        Method setter;
        if (field.isMapField()) {
            setter = builder.getMethod("put" + stem, keyClass(field), valueClass);
        } else if (addsAtOnce(field)) {
            setter = builder.getMethod("addAll" + stem, Iterable.class);
        } else {
            setter = builder.getMethod((field.isRepeated() ? "add" : "set") + stem, valueClass);
        }
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        return of(
                field,
                lookup.unreflect(getter),
                field.hasPresence() ? lookup.unreflect(message.getMethod("has" + name)) : null,
                lookup.unreflect(setter),
                valueClass.isEnum() ? constants(valueClass) : Integer::valueOf);
    }

    /** Objects are added as a list, which sizes the builder's own list once; numbers singly, which spares their boxes. */
    private static boolean addsAtOnce(FieldDescriptor field) {
        return field.isRepeated() && carrier(field) == Object.class;
    }

    private static Class<?> keyClass(FieldDescriptor map) {
        return keyOf(map).getJavaType() == JavaType.STRING ? String.class : carrier(keyOf(map));
    }

    private static Class<?> enumClass(Class<?> message, FieldDescriptor field, String name)
            throws NoSuchMethodException {
        Method getter = field.isMapField()
                ? message.getMethod("get" + name + "OrThrow", keyClass(field))
                : field.isRepeated() ? message.getMethod("get" + name, int.class) : message.getMethod("get" + name);
        return getter.getReturnType();
    }

    private static IntFunction<Object> constants(Class<?> enumClass)
            throws NoSuchMethodException, IllegalAccessException {
        MethodHandle forNumber = MethodHandles.publicLookup().unreflect(enumClass.getMethod("forNumber", int.class));
        return number -> {
            try {
                return forNumber.invoke(number);
            } catch (Throwable e) {
                throw MethodSteps.unchecked(e);
            }
        };
    }

    /** What follows "get": a letter is a capital at the start, and after an underscore or a digit. */
    private static String javaName(FieldDescriptor field) {
        boolean group = field.getType() == FieldDescriptor.Type.GROUP
                && field.getMessageType().getName().equalsIgnoreCase(field.getName());
        StringBuilder name = new StringBuilder();
        char previous = '_';
        for (char c : (group ? field.getMessageType().getName() : field.getName()).toCharArray()) {
            if (c != '_') {
                name.append(Character.isLetter(previous) ? c : Character.toUpperCase(c));
            }
            previous = c;
        }
        return name.toString();
    }

    private static FieldAccess reflective(FieldDescriptor field) {
        MethodHandles.Lookup own = MethodHandles.lookup();
        String setter =
                field.isMapField() ? "putEntry" : field.isRepeated() && !addsAtOnce(field) ? "addValue" : "setValue";
        return of(
                field,
                MethodSteps.bound(own, field.isMapField() ? "getMap" : "getValue", field),
                field.hasPresence() ? MethodSteps.bound(own, "hasValue", field) : null,
                MethodSteps.bound(own, setter, field),
                number -> valueOf(field).getEnumType().findValueByNumberCreatingIfUnknown(number));
    }

    /** Gives the handles their common types. */
    private static FieldAccess of(
            FieldDescriptor field,
            MethodHandle getter,
            @Nullable MethodHandle has,
            MethodHandle setter,
            IntFunction<Object> enumValues) {
        Class<?> value = carrier(valueOf(field));
        MethodHandle store;
        if (field.isMapField()) {
            Class<?> key = carrier(keyOf(field));
            store = setter.asType(methodType(void.class, Object.class, key, value));
            store = collectArguments(collectArguments(store, 2, element(value)), 1, element(key));
            MethodType oneIndex = methodType(void.class, Object.class, Object.class, Object.class, int.class);
            store = permuteArguments(store, oneIndex, 0, 1, 3, 2, 3);
        } else if (addsAtOnce(field)) {
            store = setter.asType(methodType(void.class, Object.class, List.class));
            store = collectArguments(store, 1, MethodSteps.bound(MethodHandles.lookup(), "range"));
        } else {
            store = collectArguments(setter.asType(methodType(void.class, Object.class, value)), 1, element(value));
            store = field.isRepeated() ? MethodSteps.bound(MethodHandles.lookup(), "addEach", store) : store;
        }
        return new FieldAccess(
                field,
                getter.asType(methodType(field.isRepeated() ? Object.class : value, Object.class)),
                has == null ? null : has.asType(methodType(boolean.class, Object.class)),
                store,
                enumValues);
    }

    private static MethodHandle element(Class<?> carrier) {
        return arrayElementGetter(carrier.arrayType()).asType(methodType(carrier, Object.class, int.class));
    }

    static List<Object> range(Object values, int from, int to) {
        return Arrays.asList(Arrays.copyOfRange((Object[]) values, from, to));
    }

    static void addEach(MethodHandle add, Object builder, Object values, int from, int to) throws Throwable {
        for (int i = from; i < to; i++) {
            add.invokeExact(builder, values, i);
        }
    }

    static Object getValue(FieldDescriptor field, Message message) {
        return message.getField(field);
    }

    /** A dynamic message may list a key twice, and then the last value counts. */
    static Map<Object, Object> getMap(FieldDescriptor field, Message message) {
        FieldDescriptor key = keyOf(field);
        FieldDescriptor value = valueOf(field);
        Map<Object, Object> map = new LinkedHashMap<>();
        for (Object entry : (List<?>) message.getField(field)) {
            map.put(((Message) entry).getField(key), ((Message) entry).getField(value));
        }
        return map;
    }

    static boolean hasValue(FieldDescriptor field, Message message) {
        return message.hasField(field);
    }

    static void setValue(FieldDescriptor field, Message.Builder builder, Object value) {
        builder.setField(field, value);
    }

    static void addValue(FieldDescriptor field, Message.Builder builder, Object value) {
        builder.addRepeatedField(field, value);
    }

    static void putEntry(FieldDescriptor field, Message.Builder builder, Object key, Object value) {
        Message.Builder entry = builder.newBuilderForField(field);
        builder.addRepeatedField(
                field,
                entry.setField(keyOf(field), key)
                        .setField(valueOf(field), value)
                        .buildPartial());
    }
}
