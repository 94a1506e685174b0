package dev.inlay.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.inlay.SchemaException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One type of message, generated or dynamic, and the way to each of its fields. Any thread may use it. */
final class MessageAccess {
    private static final int MAX_ASSEMBLERS = 64;

    final Message prototype;
    final Descriptor descriptor;

    /** The types that a model has met so far. Each is compiled once, however often and deep it occurs. */
    private final Map<Descriptor, MessageAccess> types;

    private final Map<FieldDescriptor, FieldAccess> fields = new ConcurrentHashMap<>();

    /** Kept from scan to scan, since a new method handle runs slowly until the JIT has compiled it. */
    private final Map<List<FieldDescriptor>, MessageAssembler> assemblers = new ConcurrentHashMap<>();

    private MessageAccess(Message prototype, Map<Descriptor, MessageAccess> types) {
        this.prototype = prototype;
        this.descriptor = prototype.getDescriptorForType();
        this.types = types;
    }

    static MessageAccess of(Message prototype) {
        return of(prototype, new ConcurrentHashMap<>());
    }

    static MessageAccess of(Class<?> generated) {
        try {
            return of((Message) generated.getMethod("getDefaultInstance").invoke(null));
        } catch (NoSuchMethodException e) {
            throw new SchemaException(
                    generated.getName() + " is not a class that protoc generated; give the model a Descriptor", e);
        } catch (ReflectiveOperationException e) {
            throw new SchemaException("Cannot use " + generated.getName() + "; is its package exported?", e);
        }
    }

    private static MessageAccess of(Message prototype, Map<Descriptor, MessageAccess> types) {
        return types.computeIfAbsent(prototype.getDescriptorForType(), first -> new MessageAccess(prototype, types));
    }

    boolean isDynamic() {
        return prototype instanceof DynamicMessage;
    }

    FieldAccess field(FieldDescriptor field) {
        return fields.computeIfAbsent(field, first -> FieldAccess.of(this, field));
    }

    MessageAssembler assembler(List<FieldDescriptor> read) {
        if (assemblers.size() > MAX_ASSEMBLERS) {
            assemblers.clear();
        }
        return assemblers.computeIfAbsent(read, first -> new MessageAssembler(this, read));
    }

    /** The type of the messages that a field holds: alone, in a list, or as the values of a map. */
    MessageAccess typeOf(FieldDescriptor field) {
        Message inner = prototype.newBuilderForType().newBuilderForField(field).getDefaultInstanceForType();
        return of(field.isMapField() ? (Message) inner.getField(FieldAccess.valueOf(field)) : inner, types);
    }
}
