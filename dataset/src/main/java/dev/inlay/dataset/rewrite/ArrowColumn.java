package dev.inlay.dataset.rewrite;

import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import java.util.ArrayList;
import java.util.List;

/** A leaf column, and what the files' Arrow schemas say of it. */
record ArrowColumn(String path, PrimitiveType type, List<Described<StoredArrowField>> found) {
    /** One for each of the schema's {@linkplain Schema#columns() columns}, in their order. */
    static List<ArrowColumn> of(Schema schema, List<Described<StoredArrowField>> files) {
        List<ArrowColumn> columns = new ArrayList<>();
        collect(Described.root(schema), "", files, columns);
        return columns;
    }

    private static void collect(
            Field field, String path, List<Described<StoredArrowField>> found, List<ArrowColumn> columns) {
        if (field.type() instanceof PrimitiveType type) {
            columns.add(new ArrowColumn(path, type, found));
        }
        List<List<Described<StoredArrowField>>> children =
                Described.children(field.type(), found, StoredArrowField::split);
        for (int i = 0; i < children.size(); i++) {
            Field child = field.type().children().get(i);
            collect(child, Described.path(path, child), children.get(i), columns);
        }
    }
}
