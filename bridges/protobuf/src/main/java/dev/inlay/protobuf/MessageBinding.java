package dev.inlay.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.JavaType;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.protobuf.MessageValues.Member;
import dev.inlay.record.ObjectModel;
import dev.inlay.record.RecordMapper;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.ColumnPath.Part;
import dev.inlay.schema.Field;
import dev.inlay.schema.FieldMatcher;
import dev.inlay.schema.ListType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.SlotReader;
import dev.inlay.vector.StructVector;
import dev.inlay.vector.ValueClass;
import dev.inlay.vector.Widening;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A type of message matched to one schema: the columns it needs, and what reads them. The schema drives the matching,
 * so recursion needs no limit here. A selection keeps fields in the order in which they are named, and that is the order
 * of each message's members.
 */
final class MessageBinding<T> implements ObjectModel.Binding<T> {
    private final Class<T> type;
    private final Descriptor root;
    private final ProtobufFooter footer;
    private final List<ColumnPath> columns = new ArrayList<>();
    private final MessageValues rows;

    /** A stored field. The {@code route} selects it, and the {@code path} names it in errors. */
    private record Place(Type type, List<Part> route, String path) {
        Place child(int position) {
            Field child = type.children().get(position);
            List<Part> longer = new ArrayList<>(route);
            if (!(type instanceof StructType)) {
                longer.add(new Part(type instanceof ListType ? "list" : "key_value", true));
            }
            longer.add(new Part(child.name(), true));
            String name = type instanceof ListType ? path : path.isEmpty() ? child.name() : path + "." + child.name();
            return new Place(child.type(), longer, name);
        }
    }

    MessageBinding(Class<T> type, MessageAccess message, Schema schema, ProtobufFooter footer) throws IOException {
        this.type = type;
        this.root = message.descriptor;
        this.footer = footer;
        this.rows = struct(message, new Place(new StructType(schema.fields()), List.of(), ""));
    }

    @Override
    public List<ColumnPath> columns() {
        return List.copyOf(columns);
    }

    @Override
    public RecordMapper<T> mapper(Schema selected) {
        return (batch, from, to, firstRow) -> {
            Objects.checkFromToIndex(from, to, batch.rowCount());
            boolean[] all = new boolean[to - from];
            Arrays.fill(all, true);
            try {
                List<T> messages = new ArrayList<>(all.length);
                for (Object message : rows.read(StructVector.of(batch.columns(), batch.rowCount(), null), from, all)) {
                    messages.add(type.cast(message));
                }
                return messages;
            } catch (UnreadableSlot e) {
                throw new InvalidValueException("Row " + (firstRow + e.slot) + e.getMessage());
            }
        };
    }

    private MessageValues struct(MessageAccess message, Place struct) throws IOException {
        List<Field> stored = struct.type.children();
        @Nullable FieldDescriptor[] fields = match(message.descriptor, stored);
        List<Member> members = new ArrayList<>();
        for (int i = 0; i < fields.length; i++) {
            FieldDescriptor field = fields[i];
            if (field != null && !Widening.isNullType(stored.get(i).type())) {
                members.add(new Member(field, reader(message, field, struct.child(i))));
            }
        }
        for (FieldDescriptor field : message.descriptor.getFields()) {
            if (field.isRequired() && !Arrays.asList(fields).contains(field)) {
                throw new SchemaException("The required field " + field.getFullName() + " has no column");
            }
        }
        if (struct.route.isEmpty()
                && !root.getFields().isEmpty()
                && Arrays.stream(fields).allMatch(Objects::isNull)) {
            throw new SchemaException("No field of " + root.getFullName() + " has a column; the columns are "
                    + stored.stream().map(Field::name).toList());
        } else if (members.isEmpty() && !stored.isEmpty()) {
            // It still takes one column to tell where the struct is null.
            Place leaf = struct;
            while (!leaf.type.children().isEmpty()) {
                leaf = leaf.child(0);
            }
            columns.add(new ColumnPath(leaf.route));
        }
        return new MessageValues(message, members, struct.path);
    }

    /**
     * The field of each stored column, or null. Names decide, as in parquet-protobuf. A column that is left goes to the
     * field of its number, which was renamed since; but only in files of this very type, as other ids mean other things.
     */
    private @Nullable FieldDescriptor[] match(Descriptor message, List<Field> stored) throws IOException {
        List<Field> wanted = message.getFields().stream()
                .map(field -> Field.optional(field.getName(), Type.binary()))
                .toList();
        FieldMatcher matcher = new FieldMatcher(wanted, stored, FieldMatcher.Strictness.IDS_THEN_NAMES);
        @Nullable FieldDescriptor[] fields = new FieldDescriptor[stored.size()];
        for (FieldDescriptor field : message.getFields()) {
            int position = matcher.find(field.getIndex());
            if (position >= 0) {
                if (fields[position] != null) {
                    throw new SchemaException("Column '" + stored.get(position).name() + "' could mean "
                            + fields[position] + " or " + field);
                }
                fields[position] = field;
            }
        }
        for (int i = 0; i < fields.length; i++) {
            Integer id = stored.get(i).id();
            FieldDescriptor renamed = fields[i] == null && id != null ? message.findFieldByNumber(id) : null;
            if (renamed != null && keepsItsNumber(renamed, fields, stored) && footer.isOf(root)) {
                fields[i] = renamed;
            }
        }
        return fields;
    }

    /** A dataset may have a field under its old name and its new one, but never under two numbers. */
    private static boolean keepsItsNumber(
            FieldDescriptor field, @Nullable FieldDescriptor[] fields, List<Field> stored) {
        int named = Arrays.asList(fields).indexOf(field);
        return named < 0 || Objects.equals(stored.get(named).id(), field.getNumber());
    }

    private FieldReader reader(MessageAccess owner, FieldDescriptor field, Place place) throws IOException {
        FieldAccess access = owner.field(field);
        if (field.isMapField()) {
            return mapReader(owner, access, place);
        } else if (field.isRepeated() && place.type instanceof ListType) {
            return FieldReader.list(values(owner, access, field, place.child(0)), place.path);
        }
        SlotValues values = values(owner, access, field, place);
        return field.isRepeated() ? FieldReader.oneElement(values) : FieldReader.single(values);
    }

    private FieldReader mapReader(MessageAccess owner, FieldAccess access, Place place) throws IOException {
        FieldDescriptor field = access.field();
        if (place.type.equals(Type.binary())) {
            // At its limit of recursion, parquet-protobuf declares such a column, and cannot write to it.
            columns.add(new ColumnPath(place.route));
            return FieldReader.single(refusing(place, "a map cannot be read from bytes"));
        }
        // In its old style, a map is a list of structs.
        Place entry = place.type instanceof ListType ? place.child(0) : place;
        List<String> names = entry.type.children().stream().map(Field::name).toList();
        if (place.type instanceof StructType || !names.equals(List.of("key", "value"))) {
            throw mismatch(field, place);
        }
        SlotValues keys = values(owner, access, FieldAccess.keyOf(field), entry.child(0));
        return FieldReader.map(keys, values(owner, access, FieldAccess.valueOf(field), entry.child(1)), place.path);
    }

    /** Reads single values of {@code field}, which is the one that {@code access} is for, or its key or value. */
    private SlotValues values(MessageAccess owner, FieldAccess access, FieldDescriptor field, Place place)
            throws IOException {
        SlotValues values = null;
        boolean ofMessages = field.getJavaType() == JavaType.MESSAGE;
        if (place.type instanceof PrimitiveType column) {
            columns.add(new ColumnPath(place.route));
            if (Widening.isNullType(column)) {
                // Such elements are refused before they are read, so only empty lists and maps get here.
                return refusing(place, "the value is null");
            }
            values = ofMessages
                    ? messages(owner.typeOf(access.field()), column, place.path)
                    : ScalarValues.of(access, field, column, place.path, footer);
        } else if (place.type instanceof StructType && ofMessages) {
            values = struct(owner.typeOf(access.field()), place);
        }
        if (values == null) {
            throw mismatch(access.field(), place);
        }
        return values;
    }

    /** Reads messages from a plain column: unwrapped or serialized. Returns null if it is neither. */
    private @Nullable SlotValues messages(MessageAccess message, PrimitiveType column, String path) throws IOException {
        WellKnownType known = WellKnownType.of(message.descriptor);
        if (known == null) {
            return column.equals(Type.binary())
                    ? SlotValues.each(path, (vector, slot) -> parse(message, vector, slot))
                    : null;
        }
        ValueClass target = known.valueClass;
        if (target != null) {
            return target.canRead(column) ? times(message, target, column, path) : null;
        }
        FieldDescriptor field = message.descriptor.getFields().get(0);
        SlotValues value = ScalarValues.of(message.field(field), field, column, path, footer);
        if (value == null) {
            return null;
        }
        Member only = new Member(field, FieldReader.single(value));
        MessageValues wrappers = new MessageValues(message, List.of(only), path);
        return (vector, from, present) -> wrappers.read(StructVector.of(vector), from, present);
    }

    /** Splits instants, dates or times into a vector for each field of their message. */
    private static SlotValues times(MessageAccess message, ValueClass target, PrimitiveType column, String path) {
        List<Member> members = new ArrayList<>();
        for (FieldDescriptor field : message.descriptor.getFields()) {
            members.add(new Member(field, FieldReader.single((vector, from, present) -> {
                long[] longs = ((LongVector) vector).array();
                return field.getJavaType() == JavaType.LONG ? longs : narrowed(longs);
            })));
        }
        MessageValues messages = new MessageValues(message, members, path);
        SlotReader slots = new SlotReader(column);
        return (vector, from, present) -> {
            long[][] fields = new long[members.size()][present.length];
            for (int i = 0; i < present.length; i++) {
                try {
                    if (present[i]) {
                        WellKnownType.split(slots.toObject(vector, from + i, target), fields, i);
                    }
                } catch (InvalidValueException e) {
                    throw new UnreadableSlot(from + i, path, e.getMessage());
                }
            }
            return messages.read(
                    StructVector.of(Arrays.stream(fields).map(LongVector::of).toArray(ColumnVector[]::new)),
                    0,
                    present);
        };
    }

    private static int[] narrowed(long[] longs) {
        int[] ints = new int[longs.length];
        for (int i = 0; i < ints.length; i++) {
            ints[i] = (int) longs[i];
        }
        return ints;
    }

    private static Message parse(MessageAccess message, ColumnVector vector, int slot) {
        try {
            return message.prototype.getParserForType().parseFrom(((BinaryVector) vector).bytes(slot));
        } catch (InvalidProtocolBufferException e) {
            throw new InvalidValueException(
                    "the bytes are no " + message.descriptor.getFullName() + ": " + e.getMessage());
        }
    }

    private static SlotValues refusing(Place place, String problem) {
        return SlotValues.each(place.path, (vector, slot) -> {
            throw new InvalidValueException(problem);
        });
    }

    private static SchemaException mismatch(FieldDescriptor field, Place place) {
        return new SchemaException("The field " + field.getFullName() + " cannot hold column '" + place.path
                + "', which is " + place.type);
    }
}
