package dev.inlay.protobuf;

import dev.inlay.protobuf.MessageAssembler.FieldValues;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Reads the values of one field, for a run of messages. It keeps no state. */
interface FieldReader {
    /**
     * Reads the slots that start at {@code from}.
     *
     * @param present for each of these slots, whether both the message and the field's value are there
     */
    FieldValues read(ColumnVector vector, int from, boolean[] present);

    static FieldReader single(SlotValues reader) {
        return (vector, from, present) -> FieldValues.single(present, reader.read(vector, from, present));
    }

    /** A field that has become repeated takes its old value as one element. */
    static FieldReader oneElement(SlotValues reader) {
        return (vector, from, present) -> {
            Object values = reader.read(vector, from, present);
            return new FieldValues(
                    present, IntStream.rangeClosed(0, present.length).toArray(), values, values);
        };
    }

    static FieldReader list(SlotValues reader, String path) {
        return (vector, from, present) -> {
            ListVector lists = (ListVector) vector;
            Object values = elements(reader, lists, lists.elements(), from, present.length, path);
            return new FieldValues(present, offsets(lists, from, present.length), values, values);
        };
    }

    /** Reads a map from a map, or from a list of structs of key and value. */
    static FieldReader map(SlotValues keyReader, SlotValues valueReader, String path) {
        return (vector, from, present) -> {
            ListVector lists = vector instanceof MapVector maps ? maps.entries() : (ListVector) vector;
            StructVector entries = (StructVector) lists.elements();
            // A null entry is refused as a null key.
            ColumnVector keys = entries.field(0).validity() == null
                    ? entries.field(0).withValidity(entries.validity())
                    : entries.field(0);
            return new FieldValues(
                    present,
                    offsets(lists, from, present.length),
                    elements(keyReader, lists, keys, from, present.length, path),
                    elements(valueReader, lists, entries.field(1), from, present.length, path));
        };
    }

    /** The offsets of {@code count} lists, counted from their first element. */
    private static int[] offsets(ListVector lists, int from, int count) {
        int[] stored = lists.offsets();
        int[] offsets = new int[count + 1];
        for (int i = 0; i <= count; i++) {
            offsets[i] = stored[from + i] - stored[from];
        }
        return offsets;
    }

    /** Reads all elements of {@code count} lists. A scan gives no elements to a list that is null or in a null struct. */
    private static Object elements(
            SlotValues reader, ListVector lists, ColumnVector elements, int from, int count, String path) {
        int[] offsets = lists.offsets();
        int first = offsets[from];
        boolean[] all = new boolean[offsets[from + count] - first];
        Arrays.fill(all, true);
        try {
            for (int i = 0; elements.validity() != null && i < all.length; i++) {
                if (elements.isNull(first + i)) {
                    throw new UnreadableSlot(first + i, path, "a repeated field or a map cannot hold null");
                }
            }
            return reader.read(elements, first, all);
        } catch (UnreadableSlot e) {
            int list = from;
            while (offsets[list + 1] <= e.slot) {
                list++;
            }
            throw e.at(list);
        }
    }
}
