package dev.inlay.schema;

import java.util.List;

/** A list. Its element is always named {@code element}, whatever a file called it. */
public record ListType(Field element) implements Type {
    public ListType {
        element = element.withName("element");
    }

    @Override
    public Layout layout() {
        return Layout.LISTS;
    }

    @Override
    public List<Field> children() {
        return List.of(element);
    }

    @Override
    public ListType withChildren(List<Field> children) {
        return new ListType(children.get(0));
    }

    @Override
    public String toString() {
        return "list<" + element.type() + ">";
    }
}
