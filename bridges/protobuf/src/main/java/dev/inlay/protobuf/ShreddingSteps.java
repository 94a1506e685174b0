package dev.inlay.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Internal;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import dev.inlay.InvalidValueException;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.VectorBuilder;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** What {@link MessageShredder} composes by name. It binds the arguments before the builder or the message. */
final class ShreddingSteps {
    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private static final char REPLACEMENT_CHARACTER = 0xFFFD;
    private static final String DROP_ADVICE = "; leave them out with withUnknownFieldsDropped(true)";

    private ShreddingSteps() {}

    static VectorBuilder column(int index, BatchBuilder batch) {
        return batch.column(index);
    }

    static VectorBuilder child(int index, VectorBuilder struct) {
        return struct.child(index);
    }

    static void endStruct(VectorBuilder out, Object message) {
        out.endValue();
    }

    static void absent(VectorBuilder out, Object message) {
        out.appendNull();
    }

    static void int32(VectorBuilder out, int value) {
        out.appendStored(value);
    }

    static void int64(VectorBuilder out, long value) {
        out.appendStored(value);
    }

    static void float32(VectorBuilder out, float value) {
        out.appendFloat(value);
    }

    static void float64(VectorBuilder out, double value) {
        out.appendDouble(value);
    }

    static void bool(VectorBuilder out, boolean value) {
        out.appendBoolean(value);
    }

    static void string(VectorBuilder out, Object value) {
        out.appendString((String) value);
    }

    static void bytes(VectorBuilder out, Object value) {
        byte[] bytes = ((ByteString) value).toByteArray();
        out.appendBytes(bytes, 0, bytes.length);
    }

    static void enumeration(EnumDescriptor type, VectorBuilder out, Object value) {
        int number = value instanceof Integer given ? given : ((Internal.EnumLite) value).getNumber();
        out.appendString(type.findValueByNumberCreatingIfUnknown(number).getName());
    }

    static void timestamp(TimeUnit unit, String path, VectorBuilder out, long seconds, int nanos) {
        if (!WellKnownType.isTimestamp(seconds, nanos)) {
            throw invalid(path, seconds + " seconds and " + nanos + " nanoseconds are no valid Timestamp");
        }
        Instant instant = Instant.ofEpochSecond(seconds, nanos);
        try {
            // The builder knows whether the writer's options allow it to cut digits off.
            out.appendInstant(instant);
        } catch (InvalidValueException e) {
            throw invalid(
                    path,
                    instant + " does not fit " + Type.timestamp(unit)
                            + "; choose another unit with withTimestampUnit, or keep any Timestamp with withUnwrapping(false)");
        }
    }

    static void list(MethodHandle append, VectorBuilder out, Object value) throws Throwable {
        List<?> elements = (List<?>) value;
        VectorBuilder child = out.child(0);
        for (int i = 0, count = elements.size(); i < count; i++) {
            append.invokeExact(child, (Object) elements.get(i));
        }
        out.endValue();
    }

    static void map(MethodHandle appendKey, MethodHandle appendValue, VectorBuilder out, Object value)
            throws Throwable {
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            appendKey.invokeExact(out.child(0), (Object) entry.getKey());
            appendValue.invokeExact(out.child(1), (Object) entry.getValue());
        }
        out.endValue();
    }

    static void serialized(MessageAccess type, String path, VectorBuilder out, Object message) {
        byte[] bytes = ((Message) message).toByteArray();
        // A parser has a limit of depth where a builder has none, and what is stored must be readable.
        parse(type, path, bytes);
        out.appendBytes(bytes, 0, bytes.length);
    }

    /**
     * A dynamic message may hold one that has another copy of the descriptor, such as a generated Timestamp, whose
     * fields this model's descriptors cannot get.
     */
    static Object conform(MessageAccess type, String path, Object given) {
        Message message = (Message) given;
        Descriptor actual = message.getDescriptorForType();
        if (actual.equals(type.descriptor)) {
            return message;
        } else if (!actual.getFullName().equals(type.descriptor.getFullName())) {
            throw invalid(path, "a " + actual.getFullName() + " is no " + type.descriptor.getFullName());
        }
        return parse(type, path, message.toByteArray());
    }

    private static Message parse(MessageAccess type, String path, byte[] bytes) {
        try {
            return type.prototype.getParserForType().parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw invalid(path, "the message could not be read back: " + e.getMessage());
        }
    }

    static void refuseIfSet(FieldDescriptor field, String path, MessageLayout layout, Object holder) {
        Message message = (Message) holder;
        if (field.isRepeated() ? message.getRepeatedFieldCount(field) > 0 : message.hasField(field)) {
            throw invalid(
                    path,
                    "it lies deeper than a recursion of " + layout.maxRecursion()
                            + "; raise that with withMaxRecursion, or keep it with withDeepMessagesAsBytes(true)");
        }
    }

    static void refuseUnknownFields(String path, Object message) {
        UnknownFieldSet unknown = ((Message) message).getUnknownFields();
        if (!unknown.isEmpty()) {
            throw invalid(path, "the unknown fields " + unknown.asMap().keySet() + " have no columns" + DROP_ADVICE);
        }
    }

    static void refuseExtensions(String path, Object message) {
        for (FieldDescriptor field : ((Message) message).getAllFields().keySet()) {
            if (field.isExtension()) {
                throw invalid(path, "extensions, such as " + field.getFullName() + ", have no columns" + DROP_ADVICE);
            }
        }
    }

    /** A proto2 string may hold any bytes, and its getter replaces those that are not UTF-8. */
    static void checkUtf8(FieldDescriptor field, String path, MethodHandle getter, Object holder) throws Throwable {
        Object value = (Object) getter.invokeExact(holder);
        if (value instanceof List<?> list
                ? list.stream().anyMatch(ShreddingSteps::mayBeReplaced)
                : mayBeReplaced(value)) {
            Message message = (Message) holder;
            Message asText = message.toBuilder().setField(field, value).buildPartial();
            if (!asText.toByteString().equals(message.toByteString())) {
                throw invalid(path, "the string is not UTF-8; declare the field as bytes");
            }
        }
    }

    private static boolean mayBeReplaced(Object text) {
        return ((String) text).indexOf(REPLACEMENT_CHARACTER) >= 0;
    }

    private static InvalidValueException invalid(String path, String problem) {
        return new InvalidValueException((path.isEmpty() ? "The message: " : "Field '" + path + "': ") + problem);
    }
}
