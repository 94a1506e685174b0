package dev.inlay.dataset.rewrite;

import dev.inlay.schema.Field;
import dev.inlay.schema.ListType;
import dev.inlay.schema.MapType;
import dev.inlay.schema.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/** A field of Arrow's schema format. One with a dictionary has the type of the dictionary's values. */
record StoredArrowField(
        String name,
        boolean nullable,
        StoredArrowType type,
        @Nullable Categories dictionary,
        List<StoredArrowField> children,
        Map<String, String> metadata) {
    record Categories(StoredArrowType index, boolean ordered) {}

    static StoredArrowField struct(String name, List<StoredArrowField> children) {
        return new StoredArrowField(name, false, StoredArrowType.of(Type.Struct_), null, children, Map.of());
    }

    /** The descriptions of the Parquet field's children. Arrow has a struct between a map and its key and value. */
    static List<@Nullable StoredArrowField> split(Described<StoredArrowField> parent) {
        List<StoredArrowField> own = parent.description().children;
        List<Field> stored = parent.field().type().children();
        List<@Nullable StoredArrowField> children = parent.field().type() instanceof StructType
                ? parent.byName(own, StoredArrowField::name)
                : new ArrayList<>(parent.field().type() instanceof MapType ? own.get(0).children : own);
        for (int i = 0; i < Math.min(children.size(), stored.size()); i++) {
            StoredArrowField child = children.get(i);
            children.set(i, child != null && child.hasShapeOf(stored.get(i)) ? child : null);
        }
        return children;
    }

    private boolean hasShapeOf(Field field) {
        if (field.type() instanceof StructType) {
            return type.id() == Type.Struct_;
        } else if (field.type() instanceof MapType) {
            return type.id() == Type.Map
                    && children.size() == 1
                    && children.get(0).children.size() == 2;
        } else if (field.type() instanceof ListType) {
            return type.isList() && children.size() == 1;
        }
        return children.isEmpty() && type.id() != Type.NONE;
    }
}
