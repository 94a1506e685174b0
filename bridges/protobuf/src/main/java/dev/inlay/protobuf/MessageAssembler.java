package dev.inlay.protobuf;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.foldArguments;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds messages from an array of values for each of some fields. One method handle makes the builder, calls the
 * setters and builds, so that the JIT compiles them as one piece of code and seldom allocates the builder.
 */
final class MessageAssembler {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    /** Of type {@code (FieldValues[], int)Object}. */
    private final MethodHandle assemble;

    /**
     * One field of a run of messages, in arrays of its {@link FieldAccess#carrier}.
     *
     * @param present whether each message has the field
     * @param offsets where each message's elements start, if the field is repeated
     * @param keys unused unless the field is a map
     */
    @SuppressWarnings("ArrayRecordComponent")
    record FieldValues(boolean[] present, int[] offsets, Object keys, Object values) {
        private static final int[] NO_OFFSETS = {};

        static FieldValues single(boolean[] present, Object values) {
            return new FieldValues(present, NO_OFFSETS, values, values);
        }
    }

    MessageAssembler(MessageAccess type, List<FieldDescriptor> fields) {
        List<MethodHandle> steps = new ArrayList<>();
        for (FieldDescriptor field : fields) {
            String step = field.isMapField() ? "putAll" : field.isRepeated() ? "addAll" : "set";
            steps.add(MethodSteps.bound(LOOKUP, step, type.field(field).store(), steps.size()));
        }
        MethodHandle build = dropArguments(MethodSteps.bound(LOOKUP, "build"), 1, FieldValues[].class, int.class);
        MethodHandle fill = MethodSteps.inOrder(steps, build.type().changeReturnType(void.class));
        assemble = foldArguments(foldArguments(build, fill), MethodSteps.bound(LOOKUP, "newBuilder", type.prototype));
    }

    /** Throws {@link UninitializedMessageException} if a required field is not present. */
    Object assemble(FieldValues[] fields, int index) {
        try {
            return (Object) assemble.invokeExact(fields, index);
        } catch (Throwable e) {
            throw MethodSteps.unchecked(e);
        }
    }

    static Object newBuilder(Message prototype) {
        return prototype.newBuilderForType();
    }

    static Object build(Object builder) {
        return ((Message.Builder) builder).build();
    }

    static void set(MethodHandle store, int position, Object builder, FieldValues[] fields, int index)
            throws Throwable {
        FieldValues field = fields[position];
        if (field.present[index]) {
            store.invokeExact(builder, field.values, index);
        }
    }

    static void addAll(MethodHandle store, int position, Object builder, FieldValues[] fields, int index)
            throws Throwable {
        FieldValues field = fields[position];
        if (field.present[index] && field.offsets[index] < field.offsets[index + 1]) {
            store.invokeExact(builder, field.values, field.offsets[index], field.offsets[index + 1]);
        }
    }

    static void putAll(MethodHandle store, int position, Object builder, FieldValues[] fields, int index)
            throws Throwable {
        FieldValues field = fields[position];
        if (field.present[index]) {
            for (int i = field.offsets[index], end = field.offsets[index + 1]; i < end; i++) {
                store.invokeExact(builder, field.keys, field.values, i);
            }
        }
    }
}
