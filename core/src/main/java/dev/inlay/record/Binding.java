package dev.inlay.record;

import dev.inlay.SchemaException;
import dev.inlay.record.Shape.Component;
import dev.inlay.record.Shape.Slot;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.ColumnPath.Part;
import dev.inlay.schema.Field;
import dev.inlay.schema.FieldMatcher;
import dev.inlay.schema.FieldMatcher.Label;
import dev.inlay.schema.ListType;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.MapType;
import dev.inlay.schema.Names;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A record class resolved against one schema: the columns it needs, and the mappers that read them. */
final class Binding {
    private final List<ColumnPath> columns = new ArrayList<>();
    private final ColumnMapper rows;

    Binding(Shape.Struct row, Schema schema) {
        Slot target = new Slot(row.javaClass().getSimpleName(), row, false, false);
        rows = struct(target, row, schema.fields(), List.of(), "");
    }

    List<ColumnPath> columns() {
        return List.copyOf(columns);
    }

    ColumnMapper rows() {
        return rows;
    }

    /** {@code route} selects the field; {@code path} is how messages name it. */
    private ColumnMapper bind(Slot target, Type type, List<Part> route, String path) {
        Shape shape = target.shape();
        if (type instanceof PrimitiveType primitive) {
            columns.add(new ColumnPath(route));
            if (primitive.logical() == LogicalType.Simple.UNKNOWN) {
                return new AbsentMapper(target, path);
            } else if (shape instanceof Shape.Leaf leaf) {
                if (!leaf.valueClass().canRead(primitive)) {
                    throw new SchemaException(target.label() + ", column '" + path + "': "
                            + leaf.valueClass().mismatch(primitive));
                }
                return leaf.javaClass().isPrimitive()
                        ? new PrimitiveMapper(target, leaf, primitive, path)
                        : new ValueMapper(target, leaf, primitive, path);
            }
        } else if (type instanceof StructType stored && shape instanceof Shape.Struct struct) {
            return struct(target, struct, stored.fields(), route, path);
        } else if (type instanceof ListType list && shape instanceof Shape.Sequence sequence) {
            ColumnMapper elements = bind(sequence.element(), list.element().type(), into(route, list, 0), path);
            return new CollectionMapper(target, sequence.javaClass(), path, elements);
        } else if (type instanceof MapType map && shape instanceof Shape.Entries entries) {
            ColumnMapper keys = bind(entries.key(), map.key().type(), into(route, map, 0), path + ".key");
            ColumnMapper values = bind(entries.value(), map.value().type(), into(route, map, 1), path + ".value");
            return new CollectionMapper(target, Map.class, path, keys, values);
        }
        throw new SchemaException(target.label() + " cannot hold column '" + path + "', which is " + type);
    }

    private ColumnMapper struct(Slot target, Shape.Struct struct, List<Field> fields, List<Part> route, String path) {
        StructType stored = new StructType(fields);
        FieldMatcher counterparts = new FieldMatcher(
                struct.components().stream()
                        .map(each -> new Label(each.name(), each.id()))
                        .toList(),
                fields.stream().map(each -> new Label(each.name(), each.id())).toList());
        int selected = columns.size();
        int[] positions = new int[struct.components().size()];
        ColumnMapper[] mappers = new ColumnMapper[positions.length];
        for (int i = 0; i < positions.length; i++) {
            Component component = struct.components().get(i);
            int position = only(counterparts.of(i), component, fields);
            String name = position < 0 ? component.name() : fields.get(position).name();
            String inner = path.isEmpty() ? name : path + "." + name;
            if (position >= 0) {
                mappers[i] = bind(component.slot(), fields.get(position).type(), into(route, stored, position), inner);
            } else if (component.mayBeMissing()) {
                mappers[i] = new AbsentMapper(component.slot(), inner);
            } else {
                throw missing(
                        component, new Names(fields.stream().map(Field::name).toList()));
            }
            positions[i] = position;
        }
        selectAnId(struct, stored, positions, route);
        if (columns.size() == selected && !fields.isEmpty()) {
            selectFirstLeaf(stored, route);
        }
        return new StructMapper(target, struct, mappers, positions, path);
    }

    /** Batches are matched anew, and only a column with an id tells them not to guess at an id that is missing. */
    private void selectAnId(Shape.Struct struct, StructType stored, int[] positions, List<Part> route) {
        List<Field> fields = stored.fields();
        boolean missesAnId = false;
        boolean selectsAnId = false;
        for (int i = 0; i < positions.length; i++) {
            missesAnId |= positions[i] < 0 && struct.components().get(i).id() != null;
            selectsAnId |= positions[i] >= 0 && fields.get(positions[i]).id() != null;
        }
        for (int i = 0; missesAnId && !selectsAnId && i < fields.size(); i++) {
            if (fields.get(i).id() != null) {
                selectFirstLeaf(fields.get(i).type(), into(route, stored, i));
                return;
            }
        }
    }

    /** Even a struct of which no field is wanted takes one column to tell where it is null. */
    private void selectFirstLeaf(Type type, List<Part> route) {
        if (type.children().isEmpty()) {
            columns.add(new ColumnPath(route));
        } else {
            selectFirstLeaf(type.children().get(0).type(), into(route, type, 0));
        }
    }

    private static List<Part> into(List<Part> route, Type parent, int child) {
        List<Part> longer = new ArrayList<>(route);
        if (!(parent instanceof StructType)) {
            longer.add(new Part(parent instanceof ListType ? "list" : "key_value", true));
        }
        longer.add(new Part(parent.children().get(child).name(), true));
        return longer;
    }

    private static int only(List<Integer> found, Component component, List<Field> fields) {
        if (found.size() > 1) {
            throw new SchemaException(component.slot().label() + " could mean column '"
                    + fields.get(found.get(0)).name() + "' or '"
                    + fields.get(found.get(1)).name()
                    + "'; choose with @Name or @FieldId");
        }
        return found.isEmpty() ? -1 : found.get(0);
    }

    private static SchemaException missing(Component component, Names names) {
        String problem = component.id() != null && names.find(component.name(), true) >= 0
                ? "No column has the field id " + component.id() + "; '" + component.name() + "' has another"
                : names.unknown(component.name()).getMessage();
        return new SchemaException(
                component.slot().label() + ": " + problem + " (@MayBeMissing reads a missing column as null)");
    }
}
