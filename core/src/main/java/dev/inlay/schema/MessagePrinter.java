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

    static String annotation(LogicalType logical) {
        if (logical instanceof LogicalType.Int integer) {
            return "INTEGER(" + integer.bits() + "," + integer.signed() + ")";
        } else if (logical instanceof LogicalType.Decimal decimal) {
            return "DECIMAL(" + decimal.precision() + "," + decimal.scale() + ")";
        } else if (logical instanceof LogicalType.Time time) {
            return "TIME(" + time.unit() + "," + time.adjustedToUtc() + ")";
        } else if (logical instanceof LogicalType.Timestamp timestamp) {
            return "TIMESTAMP(" + timestamp.unit() + "," + timestamp.adjustedToUtc() + ")";
        } else if (logical instanceof LogicalType.Variant variant) {
            return "VARIANT(" + variant.specificationVersion() + ")";
        } else if (logical instanceof LogicalType.Geometry geometry) {
            return geometry.crs() == null ? "GEOMETRY" : "GEOMETRY(" + word(geometry.crs()) + ")";
        } else if (logical instanceof LogicalType.Geography geography) {
            String crs = geography.crs() == null ? LogicalType.Geometry.DEFAULT_CRS : word(geography.crs());
            String algorithm = geography.algorithm() == null ? "" : "," + word(geography.algorithm());
            return geography.crs() == null && algorithm.isEmpty() ? "GEOGRAPHY" : "GEOGRAPHY(" + crs + algorithm + ")";
        }
        return logical == Simple.NONE ? "" : logical.toString();
    }

    private static String word(String name) {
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
