package dev.inlay.cli.convert;

import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.ListType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses for each place in the records the type that changes none of its values, or takes the one the user chose. */
final class Inference {
    private final TextOptions options;
    private final Declarations declarations;

    /** Whether a value in a column that had none can still change its type. */
    private final boolean canWiden;

    private final List<String> notes = new ArrayList<>();
    private boolean hasDoubts;
    private boolean hasDecimalCommas;

    Inference(TextOptions options, Declarations declarations, boolean canWiden) {
        this.options = options;
        this.declarations = declarations;
        this.canWiden = canWiden;
    }

    /** What the user should know about the choices. */
    List<String> notes() {
        return notes;
    }

    /** Whether more of the input might settle how a column is spelled. */
    boolean hasDoubts() {
        return hasDoubts;
    }

    Target records(Shape records) {
        hasDecimalCommas = records.fields.values().stream()
                .anyMatch(field -> field.values.comma.count == field.values.count
                        && field.values.point.count < field.values.count);
        Schema schema = declarations.schema();
        if (schema == null) {
            return struct("", "", records);
        }
        return declared(Field.required("", new StructType(schema.fields())), records);
    }

    private Target struct(String name, String path, Shape shape) {
        List<Target> children = new ArrayList<>();
        shape.fields.forEach((key, field) -> children.add(infer(key, Declarations.path(path, key), field)));
        return Target.struct(name, children);
    }

    private Target infer(String name, String path, Shape shape) {
        Type chosen = declarations.typeOf(path);
        if (chosen != null) {
            return declared(Field.optional(name, chosen), shape);
        }
        Evidence values = shape.values;
        int forms = (shape.isObject ? 1 : 0) + (shape.elements != null ? 1 : 0) + (values.count > 0 ? 1 : 0);
        PrimitiveType existing = declarations.existingType(path);
        if (existing != null && !shape.isObject && shape.elements == null && holds(existing, shape)) {
            return Target.leaf(name, existing, spelling(shape, false));
        } else if (forms > 1 || (values.jsonStrings > 0 && values.jsonStrings < values.count)) {
            return json(name, path, "its values are of several kinds");
        } else if (shape.elements != null) {
            Target element = infer("element", path + ".element", shape.elements);
            Field field = Field.optional(name, new ListType(element.field));
            return new Target(field, Spelling.PLAIN, List.of(element), false);
        } else if (shape.entries != null) {
            Target key = Target.leaf("key", Type.string(), Spelling.PLAIN);
            Target value = infer("value", path + ".value", shape.entries);
            Field field = Field.optional(name, Type.map(Type.string(), value.field.type()));
            return new Target(field, Spelling.PLAIN, List.of(key, value), false);
        } else if (!shape.fields.isEmpty()) {
            return struct(name, path, shape);
        } else if (values.count == 0) {
            // Parquet has no struct without fields.
            Field field = Field.optional(name, shape.isObject ? Type.json() : Type.string());
            return new Target(field, Spelling.PLAIN, List.of(), canWiden);
        }
        return single(name, path, shape);
    }

    /** Whether the type that a column has in the dataset suits these values too. */
    private boolean holds(PrimitiveType existing, Shape shape) {
        Evidence values = shape.values;
        if (values.count == 0) {
            return true;
        } else if (existing.equals(Type.json())) {
            return shape.fromJson;
        } else if (existing.equals(Type.string())) {
            return !shape.fromJson || values.jsonStrings == values.count;
        }
        return numbers(shape).count == values.count
                && mark(shape) != Spelling.NO_MARK
                && values.blanks != (Spelling.BARE | Spelling.QUOTED)
                && numbers(shape).fits(existing);
    }

    private Target single(String name, String path, Shape shape) {
        Evidence values = shape.values;
        Spelling spelling = spelling(shape, false);
        NumberEvidence numbers = numbers(shape);
        long typed = Math.max(Math.max(values.point.count, values.comma.count), values.moments);
        Type type = null;
        if (values.booleans == values.count) {
            type = Type.bool();
        } else if (values.moments == values.count) {
            type = moment(path, values, spelling);
        } else if (numbers.count == values.count && (numbers.finiteCount > 0 || shape.fromJson)) {
            type = number(path, shape, numbers);
        } else if (shape.fromJson && values.jsonStrings == 0) {
            return json(name, path, "no one type holds its values");
        } else if (values.text == null && typed > 0 && numbers.count < values.count) {
            staysText(
                    path, "its values are not spelled alike", "--type " + path + "=TYPE names the first that differs");
        } else if (values.text != null && !shape.fromJson) {
            explainText(path, values.text, 2 * Math.max(typed, values.booleans) >= values.count);
        }
        if (type != null && values.blanks == (Spelling.BARE | Spelling.QUOTED)) {
            type = staysText(path, "it has both empty text (\"\") and nulls", "--null '' reads both as null");
        }
        if (type == null && values.spaced != null) {
            notes.add("Column '" + path + "' keeps the spaces around " + values.spaced + "; --trim removes them");
        }
        Type text = shape.fromJson && values.jsonStrings == 0 ? Type.json() : Type.string();
        return Target.leaf(name, type == null ? text : type, spelling);
    }

    private void explainText(String path, Evidence.Example text, boolean mostlyTyped) {
        if (text.value().matches("'\\d{1,2}([-/.])(\\d{1,2}|\\p{Alpha}{3})\\1\\d\\d( .*)?'")) {
            staysText(path, text + " may be a date without a century", "--date-format reads it, as in dd/MM/yy");
        } else if (text.value().matches("'[+0]\\d+'") && mostlyTyped) {
            staysText(path, "a number would change " + text, "--type " + path + "=int64 accepts that");
        } else if (text.value().matches("'(\\([\\d.,]+\\)|[\\d.,]+ ?[-%\\p{Sc}]|-?\\p{Sc} ?-?[\\d.,]+)'")) {
            staysText(path, text + " has a sign that a number would lose", "export plain numbers to get a number type");
        } else if (mostlyTyped
                && text.value().matches("(?sU).*\\d.*")
                && !text.value().startsWith("'#")) {
            staysText(path, text + " is unlike its other values", "mend it to get their type");
        } else if (mostlyTyped) {
            staysText(
                    path, text + " is unlike its other values", "if that means no value, pass --null " + text.value());
        }
    }

    private @Nullable Type number(String path, Shape shape, NumberEvidence numbers) {
        if (mark(shape) == Spelling.NO_MARK) {
            hasDoubts = true;
            return staysText(
                    path,
                    shape.values.doubtful + " can be read in two ways",
                    "--decimal point or --decimal comma decides");
        } else if (numbers.mayBeCodes() && !shape.fromJson) {
            return staysText(
                    path, "a value such as 12E3 may be a code", "--type " + path + "=double reads it as a number");
        }
        Type type = numbers.type();
        return type != null
                ? type
                : staysText(path, "no number type keeps all its digits", "--type " + path + "=double rounds them");
    }

    private @Nullable Type moment(String path, Evidence values, Spelling spelling) {
        TimeText.Order order = spelling.order();
        String type = "--type '" + path + "=" + (values.withOffset > 0 ? "" : "local ") + "timestamp";
        if (order == null && values.doubtful != null) {
            hasDoubts = true;
            return staysText(
                    path,
                    "it is not clear whether the day comes first in " + values.doubtful,
                    "--date-order dmy or --date-order mdy decides");
        } else if ((order == TimeText.Order.MDY ? values.monthFirst : values.dayFirst) < values.count) {
            return staysText(path, "not all its dates are in that order", "see --date-order");
        } else if (values.withOffset > 0 && values.withOffset < values.count) {
            return staysText(path, "only some of its times have an offset", "no Parquet type holds both kinds");
        } else if (values.withTime > 0 && values.withTime < values.count) {
            return staysText(path, "only some of its dates have a time", type + "' gives the others midnight");
        } else if (values.nanos != null) {
            return staysText(path, values.nanos + " needs a type that Spark cannot read", type + "(nanos)' chooses it");
        } else if (values.shifted != null) {
            notes.add("Column '" + path + "' holds instants, so " + values.shifted + " will show in UTC; --type " + path
                    + "=string keeps the offsets");
        }
        if (values.withTime == 0) {
            return Type.date();
        }
        return values.withOffset > 0 ? Type.timestamp(TimeUnit.MICROS) : Type.localTimestamp(TimeUnit.MICROS);
    }

    private Target declared(Field field, Shape shape) {
        List<Target> children = new ArrayList<>();
        for (Field child : field.type().children()) {
            Shape seen = switch (field.type().layout()) {
                case LISTS -> shape.elements;
                case MAPS -> child.name().equals("value") ? shape.entries : null;
                default -> shape.fields.get(child.name());
            };
            children.add(declared(child, seen == null ? Shape.ofRecords() : seen));
        }
        Spelling spelling = spelling(shape, true);
        if (field.type() instanceof PrimitiveType type && type.kind() != Kind.STRING) {
            Evidence values = shape.values;
            hasDoubts |= values.doubtful != null
                    && (values.moments > 0 ? spelling.order() == null : mark(shape) == Spelling.NO_MARK);
        }
        return new Target(field, spelling, children, false);
    }

    private Spelling spelling(Shape shape, boolean declared) {
        Evidence values = shape.values;
        byte mark = mark(shape);
        boolean grouped = mark != Spelling.NO_MARK && (numbers(shape).isGrouped() || options.decimal != null);
        TimeText.Order order = options.dateOrder;
        if (order == null && values.dayFirst != values.monthFirst) {
            order = values.dayFirst == values.moments
                    ? TimeText.Order.DMY
                    : values.monthFirst == values.moments ? TimeText.Order.MDY : null;
        }
        int blanks = declared ? Spelling.BARE | Spelling.QUOTED : values.blanks == 0 ? Spelling.BARE : values.blanks;
        return new Spelling(mark, grouped, order, blanks, declared);
    }

    /** The numbers as read with the likelier decimal mark. */
    private NumberEvidence numbers(Shape shape) {
        Evidence values = shape.values;
        boolean commas = options.decimal == null
                ? values.comma.count > values.point.count
                : options.decimal == TextOptions.Mark.COMMA;
        return commas && !shape.fromJson ? values.comma : values.point;
    }

    private byte mark(Shape shape) {
        NumberEvidence likely = numbers(shape);
        if (shape.fromJson || options.decimal != null) {
            return likely.mark;
        }
        boolean readsBothWays = shape.values.point.count == shape.values.comma.count;
        boolean pointMayGroup = likely.maxScale > 0 && (shape.fromSemicolons || hasDecimalCommas);
        boolean mayBeAddress = likely.otherGroups && likely.maxScale == 0;
        return (readsBothWays && (likely.commaGroups || pointMayGroup)) || mayBeAddress
                ? Spelling.NO_MARK
                : likely.mark;
    }

    private Target json(String name, String path, String reason) {
        notes.add("Column '" + path + "' holds JSON text, because " + reason);
        return Target.leaf(name, Type.json(), Spelling.PLAIN);
    }

    private @Nullable Type staysText(String path, String reason, String wayOut) {
        notes.add("Column '" + path + "' stays text, because " + reason + "; " + wayOut);
        return null;
    }
}
