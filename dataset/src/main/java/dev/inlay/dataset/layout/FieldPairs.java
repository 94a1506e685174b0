package dev.inlay.dataset.layout;

import dev.inlay.schema.Field;
import dev.inlay.schema.FieldMatcher;
import dev.inlay.schema.FieldMatcher.Strictness;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Widening;
import java.util.ArrayList;
import java.util.List;

/** Pairs the fields of some rows with those of a dataset, by name as {@link SchemaMerge} does. */
public final class FieldPairs {
    private FieldPairs() {}

    /** Decides the type of a field that the dataset has too. */
    public interface Choice {
        /** The path has the names that lead to the field in the dataset. */
        Type of(List<String> path, Type own, Type inDataset);
    }

    /**
     * The schema in the dataset's spelling, and with the chosen type wherever the two have a single value or nest in
     * different ways. Fields that the dataset lacks stay as they are, and none is added.
     */
    public static Schema retype(Schema own, Schema dataset, Choice choice) {
        return Schema.of(structs(own.fields(), dataset.fields(), List.of(), choice))
                .withName(own.name());
    }

    private static List<Field> structs(List<Field> own, List<Field> dataset, List<String> parent, Choice choice) {
        FieldMatcher matcher = new FieldMatcher(own, dataset, Strictness.ANY_CASE);
        List<Field> fields = new ArrayList<>();
        for (Field field : own) {
            int found = matcher.find(fields.size());
            fields.add(found < 0 ? field : pair(field, dataset.get(found), parent, choice));
        }
        return fields;
    }

    private static Field pair(Field own, Field other, List<String> parent, Choice choice) {
        List<String> path = new ArrayList<>(parent);
        path.add(other.name());
        Field named = own.withName(other.name());
        if (!Widening.isSameNesting(own.type(), other.type())) {
            return named.withType(choice.of(path, own.type(), other.type()));
        }
        List<Field> mine = own.type().children();
        List<Field> theirs = other.type().children();
        List<Field> children = new ArrayList<>();
        if (own.type() instanceof StructType) {
            children = structs(mine, theirs, path, choice);
        } else {
            for (int i = 0; i < mine.size(); i++) {
                children.add(pair(mine.get(i), theirs.get(i), path, choice));
            }
        }
        return named.withType(own.type().withChildren(children));
    }
}
