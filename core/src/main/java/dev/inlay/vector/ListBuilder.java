package dev.inlay.vector;

import dev.inlay.schema.Field;
import dev.inlay.schema.MapType;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds a {@link ListVector} or a {@link MapVector}. */
final class ListBuilder extends VectorBuilder {
    /** A list's elements, or a map's keys and values. */
    private final VectorBuilder[] children;

    private final boolean map;
    private final int entryBytes;
    private int[] offsets = {0};

    ListBuilder(Field field, String path, BatchBuilder batch) {
        super(field, path, batch);
        map = field.type() instanceof MapType;
        List<Field> fields = field.type().children();
        // Some files declare optional keys, but none may be written.
        fields = map ? List.of(fields.get(0).withNullable(false), fields.get(1)) : fields;
        children = StructBuilder.builders(fields, path + ".", batch);
        entryBytes = StructBuilder.slotBytes(children);
    }

    @Override
    public VectorBuilder child(int index) {
        return children[index];
    }

    @Override
    public void endValue() {
        if (map && children[1].size != children[0].size) {
            throw new IllegalStateException("Column '" + path + "' needs as many keys as values");
        }
        reserve(1);
        int end = children[0].size;
        batch.addBytes((long) (end - offsets[size]) * entryBytes);
        offsets[++size] = end;
    }

    @Override
    void resize(int slots) {
        offsets = Arrays.copyOf(offsets, slots + 1);
    }

    @Override
    void appendOther(Object value) {
        if (map && value instanceof Map<?, ?> entries) {
            for (Map.Entry<?, ?> entry : entries.entrySet()) {
                children[0].append(entry.getKey());
                children[1].append(entry.getValue());
            }
        } else if (!map && value instanceof Collection<?> elements) {
            for (Object element : elements) {
                children[0].append(element);
            }
        } else if (!map && value.getClass().isArray()) {
            for (int i = 0, length = Array.getLength(value); i < length; i++) {
                children[0].append(Array.get(value, i));
            }
        } else {
            appendConverted(value);
            return;
        }
        endValue();
    }

    @Override
    void appendEmpty() {
        endValue();
    }

    @Override
    void copyValues(ColumnVector vector, int from, int to) {
        ListVector lists = vector instanceof MapVector maps ? maps.entries() : (ListVector) vector;
        reserve(to - from);
        // The elements of lists that follow one another are copied together.
        int first = 0;
        int last = 0;
        for (int row = from; row < to; row++) {
            if (!lists.isNull(row)) {
                if (lists.start(row) != last) {
                    copyElements(lists, first, last);
                    first = lists.start(row);
                }
                last = lists.end(row);
                Objects.checkFromToIndex(
                        lists.start(row), last, lists.elements().size());
            }
            offsets[size + 1 + row - from] = children[0].size + last - first;
        }
        copyElements(lists, first, last);
        batch.addBytes((long) (offsets[size + to - from] - offsets[size]) * entryBytes);
        size += to - from;
    }

    private void copyElements(ListVector lists, int from, int to) {
        for (int child = 0; child < children.length && from < to; child++) {
            ColumnVector source = map ? ((StructVector) lists.elements()).field(child) : lists.elements();
            children[child].appendRows(source, from, to);
        }
    }

    @Override
    void truncate(int count) {
        for (VectorBuilder child : children) {
            child.truncate(offsets[count]);
        }
        super.truncate(count);
    }

    @Override
    ColumnVector build(long @Nullable [] validity) {
        return map
                ? MapVector.of(offsets, children[0].build(), children[1].build(), size, validity)
                : ListVector.of(offsets, children[0].build(), size, validity);
    }
}
