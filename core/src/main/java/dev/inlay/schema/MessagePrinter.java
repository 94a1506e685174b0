package dev.inlay.schema;

import dev.inlay.schema.LogicalType.Simple;
import dev.inlay.schema.StoredField.Group;
import dev.inlay.schema.StoredField.Leaf;
import dev.inlay.schema.StoredField.Shape;
import java.util.List;
import java.util.Locale;

/** Prints a schema as the text that {@link MessageParser} reads. */
final class MessagePrinter {
    private MessagePrinter() {}

    static String print(StoredSchema schema) {
        StringBuilder text = new StringBuilder("message ").append(word(schema.name()));
        printFields(schema.fields(), "", text);
        return text.toString();
    }

    private static void printFields(List<StoredField> fields, String indent, StringBuilder text) {
        text.append(" {\n");
        String inner = indent + "  ";
        for (StoredField field : fields) {
            text.append(inner).append(lowerCase(field.repetition())).append(' ');
            if (field instanceof Leaf leaf) {
                text.append(physical(leaf.type()));
                printName(field, annotation(leaf.type().logical()), text);
                text.append(';');
            } else if (field instanceof Group group) {
                text.append("group");
                Shape shape = group.shape();
                printName(field, shape == Shape.STRUCT ? annotation(group.logical()) : shape.name(), text);
                printFields(group.children(), inner, text);
            }
            text.append('\n');
        }
        text.append(indent).append('}');
    }

    private static void printName(StoredField field, String annotation, StringBuilder text) {
        text.append(' ').append(word(field.name()));
        if (!annotation.isEmpty()) {
            text.append(" (").append(annotation).append(')');
        }
        if (field.id() != null) {
            text.append(" = ").append(field.id());
        }
    }

    private static String physical(PrimitiveType type) {
        return switch (type.physical()) {
            case BYTE_ARRAY -> "binary";
            case FIXED_LEN_BYTE_ARRAY -> "fixed_len_byte_array(" + type.length() + ")";
            default -> lowerCase(type.physical());
        };
    }

    private static String annotation(LogicalType logical) {
        return logical == Simple.NONE ? "" : logical.toString();
    }

    static String word(String name) {
        boolean bare = !name.isEmpty();
        for (int i = 0; bare && i < name.length(); i++) {
            bare = MessageParser.isWordPart(name.charAt(i));
        }
        return bare ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
