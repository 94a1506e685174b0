package dev.inlay.protobuf;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.UninitializedMessageException;
import dev.inlay.protobuf.MessageAssembler.FieldValues;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.StructVector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Makes messages from structs: it reads one column at a time, and then assembles one message at a time. */
final class MessageValues implements SlotValues {
    /** A field, and what reads it from the struct's vector at the same position. */
    record Member(FieldDescriptor field, FieldReader reader) {}

    private final MessageAssembler assembler;
    private final List<Member> members;
    private final String path;

    MessageValues(MessageAccess type, List<Member> members, String path) {
        this.assembler = type.assembler(members.stream().map(Member::field).toList());
        this.members = List.copyOf(members);
        this.path = path;
    }

    @Override
    public Object[] read(ColumnVector vector, int from, boolean[] present) {
        FieldValues[] fields = new FieldValues[members.size()];
        Map<OneofDescriptor, boolean[]> chosen = new HashMap<>();
        for (int position = 0; position < fields.length; position++) {
            Member member = members.get(position);
            ColumnVector column = ((StructVector) vector).field(position);
            boolean[] set = withoutNulls(present, column, from);
            OneofDescriptor oneof = member.field.getRealContainingOneof();
            if (oneof != null) {
                choose(oneof, chosen.computeIfAbsent(oneof, first -> new boolean[set.length]), set, from);
            }
            fields[position] = member.reader.read(column, from, set);
        }
        Object[] messages = new Object[present.length];
        int i = 0;
        try {
            for (; i < messages.length; i++) {
                if (present[i]) {
                    messages[i] = assembler.assemble(fields, i);
                }
            }
        } catch (UninitializedMessageException e) {
            throw new UnreadableSlot(from + i, path, "the required fields " + e.getMissingFields() + " are null");
        }
        return messages;
    }

    private static boolean[] withoutNulls(boolean[] present, ColumnVector column, int from) {
        long[] validity = column.validity();
        if (validity == null) {
            return present;
        }
        boolean[] set = new boolean[present.length];
        for (int i = 0; i < set.length; i++) {
            set[i] = present[i] && Bitmaps.get(validity, from + i);
        }
        return set;
    }

    /** A builder would let the second field of a oneof replace the first. */
    private void choose(OneofDescriptor oneof, boolean[] chosen, boolean[] set, int from) {
        for (int i = 0; i < set.length; i++) {
            if (chosen[i] && set[i]) {
                throw new UnreadableSlot(
                        from + i, path, "several fields of the oneof '" + oneof.getName() + "' are set");
            }
            chosen[i] |= set[i];
        }
    }
}
