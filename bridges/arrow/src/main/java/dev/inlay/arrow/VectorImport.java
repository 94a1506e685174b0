package dev.inlay.arrow;

import dev.inlay.InvalidValueException;
import dev.inlay.ParquetException;
import dev.inlay.schema.Field;
import dev.inlay.schema.ListType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;

/** Copies Arrow's vectors into Inlay's: their nulls and their nesting here, and their values by {@link ValueImport}. */
record VectorImport(ParquetFields types) {
    List<ColumnVector> copyAll(List<FieldVector> vectors, List<Field> fields, int size) {
        List<ColumnVector> copies = new ArrayList<>();
        for (Field field : fields) {
            try {
                copies.add(copy(vectors.get(copies.size()), field.type(), size));
            } catch (ParquetException e) {
                throw e.at("column '" + field.name() + "'");
            }
        }
        return copies;
    }

    private ColumnVector copy(FieldVector vector, Type type, int size) {
        if (vector instanceof ExtensionTypeVector<?> extension) {
            return copy((FieldVector) extension.getUnderlyingVector(), type, size);
        } else if (vector.getValueCount() < size) {
            throw new InvalidValueException("The vector has " + vector.getValueCount() + " values where " + size
                    + " are needed; set its value count");
        } else if (vector.getField().getDictionary() != null) {
            Dictionary dictionary = types.dictionaryOf(vector.getField());
            try (ValueVector decoded = DictionaryEncoder.decode(vector, dictionary)) {
                return copy((FieldVector) decoded, type, size);
            }
        } else if (vector instanceof NullVector) {
            return IntVector.of(new int[size], size, new long[Bitmaps.words(size)]);
        }
        long[] validity = ValueImport.bits(vector.getValidityBuffer(), size);
        validity = Bitmaps.count(validity, 0, size) == size ? null : validity;
        if (type instanceof PrimitiveType primitive) {
            return new ValueImport(vector, size, validity).copy(primitive);
        }
        List<FieldVector> children = vector.getChildrenFromFields();
        if (type instanceof StructType) {
            return StructVector.of(copyAll(children, type.children(), size), size, validity);
        }
        int[] offsets = offsets(vector, size);
        if (type instanceof ListType) {
            return ListVector.of(
                    offsets, copyAll(children, type.children(), offsets[size]).get(0), size, validity);
        }
        List<ColumnVector> pair = copyAll(children.get(0).getChildrenFromFields(), type.children(), offsets[size]);
        return MapVector.of(offsets, pair.get(0), pair.get(1), size, validity);
    }

    private static int[] offsets(FieldVector lists, int size) {
        if (lists instanceof FixedSizeListVector fixed) {
            int[] offsets = new int[size + 1];
            Arrays.setAll(offsets, i -> ValueImport.checkedSize((long) i * fixed.getListSize()));
            return offsets;
        }
        return ValueImport.offsets(lists.getOffsetBuffer(), size, lists instanceof LargeListVector);
    }
}
