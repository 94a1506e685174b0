package dev.inlay.schema;

import java.util.List;

/** A map. Its fields are always named {@code key} and {@code value}, whatever a file called them. */
public record MapType(Field key, Field value) implements Type {
    public MapType {
        key = key.withName("key");
        value = value.withName("value");
    }

    @Override
    public Layout layout() {
        return Layout.MAPS;
    }

    @Override
    public List<Field> children() {
        return List.of(key, value);
    }

    @Override
    public MapType withChildren(List<Field> children) {
        return new MapType(children.get(0), children.get(1));
    }

    @Override
    public String toString() {
        return "map<" + key.type() + ", " + value.type() + ">";
    }
}
