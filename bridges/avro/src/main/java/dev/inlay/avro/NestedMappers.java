package dev.inlay.avro;

import dev.inlay.InvalidValueException;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** The mappers of nulls, records, arrays, maps and unions, which pass the slots that matter on to their children. */
final class NestedMappers {
    static final DatumMapper NULLS = (vector, slots) -> new Object[slots.length];

    private NestedMappers() {}

    /** Gives the slots that are not null to {@code present}, and the others to {@code absent}. */
    static DatumMapper split(DatumMapper present, DatumMapper absent) {
        return (vector, slots) -> choose(vector, present, absent, vector, slots);
    }

    /** As {@link #split}, for a field of the structs that both mappers are given. */
    static DatumMapper splitByField(int position, DatumMapper present, DatumMapper absent) {
        return (vector, slots) -> choose(((StructVector) vector).field(position), present, absent, vector, slots);
    }

    private static @Nullable Object[] choose(
            ColumnVector tested, DatumMapper present, DatumMapper absent, ColumnVector vector, int[] slots) {
        if (tested.validity() == null) {
            return present.map(vector, slots);
        }
        int[] set = new int[slots.length];
        int[] unset = new int[slots.length];
        int count = 0;
        for (int i = 0; i < slots.length; i++) {
            set[count] = slots[i];
            unset[i - count] = slots[i];
            count += tested.isNull(slots[i]) ? 0 : 1;
        }
        if (count == slots.length || count == 0) {
            return (count == slots.length ? present : absent).map(vector, slots);
        }
        @Nullable Object[] some = present.map(vector, Arrays.copyOf(set, count));
        @Nullable Object[] others = absent.map(vector, Arrays.copyOf(unset, slots.length - count));
        @Nullable Object[] values = new Object[slots.length];
        for (int i = 0, used = 0; i < slots.length; i++) {
            values[i] = tested.isNull(slots[i]) ? others[i - used] : some[used++];
        }
        return values;
    }

    /** Applies a mapper to one field of structs. */
    static DatumMapper field(int position, DatumMapper mapper) {
        return (vector, slots) -> mapper.map(((StructVector) vector).field(position), slots);
    }

    /** Makes a new object for every slot from the first value of {@code constant}. */
    static DatumMapper constant(ColumnVector constant, DatumMapper mapper) {
        return (vector, slots) -> mapper.map(constant, new int[slots.length]);
    }

    /** Fails if it is given any slot. */
    static DatumMapper refusing(String path, String problem) {
        return (vector, slots) -> {
            if (slots.length > 0) {
                throw new InvalidValueException("column '" + path + "': " + problem);
            }
            return new Object[0];
        };
    }

    /** Names the column in the failures of a mapper of primitives, of a conversion or of a constructor. */
    static DatumMapper named(String path, DatumMapper mapper) {
        return (vector, slots) -> {
            try {
                return mapper.map(vector, slots);
            } catch (RuntimeException e) {
                String problem = e instanceof InvalidValueException ? e.getMessage() : e.toString();
                throw new InvalidValueException("column '" + path + "': " + problem, e);
            }
        };
    }

    /** @param fields a mapper of the whole struct for each field of the record */
    static DatumMapper records(Supplier<IndexedRecord> factory, List<DatumMapper> fields) {
        return (vector, slots) -> {
            @Nullable Object[][] columns = new Object[fields.size()][];
            for (int i = 0; i < columns.length; i++) {
                columns[i] = fields.get(i).map(vector, slots);
            }
            Object[] records = new Object[slots.length];
            for (int row = 0; row < records.length; row++) {
                IndexedRecord record = factory.get();
                for (int i = 0; i < columns.length; i++) {
                    record.put(i, columns[i][row]);
                }
                records[row] = record;
            }
            return records;
        };
    }

    /** Makes arrays from lists, or from the entries of maps. */
    static DatumMapper arrays(Schema schema, DatumMapper elements) {
        return (vector, slots) -> {
            ListVector lists = vector instanceof MapVector maps ? maps.entries() : (ListVector) vector;
            int[] offsets = lists.offsets();
            @Nullable Object[] all = elements.map(lists.elements(), contents(offsets, slots));
            Object[] arrays = new Object[slots.length];
            for (int i = 0, next = 0; i < slots.length; i++) {
                int length = offsets[slots[i] + 1] - offsets[slots[i]];
                GenericData.Array<@Nullable Object> array = new GenericData.Array<>(length, schema);
                for (int at = 0; at < length; at++) {
                    array.add(all[next++]);
                }
                arrays[i] = array;
            }
            return arrays;
        };
    }

    /** Of equal keys the last wins, as the format says. */
    static DatumMapper maps(DatumMapper keys, DatumMapper values) {
        return (vector, slots) -> {
            MapVector stored = (MapVector) vector;
            int[] entries = contents(stored.offsets(), slots);
            @Nullable Object[] allKeys = keys.map(stored.keys(), entries);
            @Nullable Object[] allValues = values.map(stored.values(), entries);
            Object[] maps = new Object[slots.length];
            for (int i = 0, next = 0; i < slots.length; i++) {
                int length = stored.length(slots[i]);
                Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>(length + length / 3 + 1);
                for (int end = next + length; next < end; next++) {
                    map.put(allKeys[next], allValues[next]);
                }
                maps[i] = map;
            }
            return maps;
        };
    }

    /** The slots of the elements of these lists. */
    private static int[] contents(int[] offsets, int[] slots) {
        int count = 0;
        for (int slot : slots) {
            count += offsets[slot + 1] - offsets[slot];
        }
        int[] contents = new int[count];
        int next = 0;
        for (int slot : slots) {
            for (int element = offsets[slot]; element < offsets[slot + 1]; element++) {
                contents[next++] = element;
            }
        }
        return contents;
    }
}
