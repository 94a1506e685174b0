package dev.inlay.cli.convert;

import dev.inlay.cli.shell.CommandException;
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

    private final boolean sawAll;
    private final boolean isStream;
    private final List<String> notes = new ArrayList<>();
    private boolean hasDoubts;
    private boolean dependsOnFiles;
    private @Nullable String conflict;

    /**
     * @param sawAll whether the evidence is of the whole input
     * @param isStream whether the input can be read only once, so that no later value can change a type
     */
    Inference(TextOptions options, Declarations declarations, boolean sawAll, boolean isStream) {
        this.options = options;
        this.declarations = declarations;
        this.sawAll = sawAll;
        this.isStream = isStream;
    }

    /** What the user should know about the choices. */
    List<String> notes() {
        return notes;
    }

    /** Whether more of the input might settle how a column is spelled. */
    boolean hasDoubts() {
        return hasDoubts;
    }

    /** Whether a column has a spelling that every other file must show for itself. */
    boolean dependsOnFiles() {
        return dependsOnFiles;
    }

    /** Throws if a column stays text for want of an option, where the dataset to add to has numbers or dates. */
    void checkFitsDataset() {
        if (conflict != null) {
            throw new CommandException(conflict);
        }
    }

    Target records(Shape records) {
        Schema schema = declarations.schema();
        if (schema == null) {
            return struct("", records);
        }
        return declared(Field.required("", new StructType(schema.fields())), records);
    }

    private Target struct(String name, Shape shape) {
        List<Target> children = new ArrayList<>();
        shape.fields.forEach((key, field) -> children.add(infer(key, field)));
        return Target.struct(name, shape.path, children);
    }

    private Target infer(String name, Shape shape) {
        Type chosen = declarations.typeOf(shape.path);
        if (chosen != null) {
            return declared(Field.optional(name, chosen), shape);
        }
        Evidence values = shape.values;
        Reading plain = Reading.plain(shape.path);
        int forms = (shape.isObject ? 1 : 0) + (shape.elements != null ? 1 : 0) + (values.count > 0 ? 1 : 0);
        PrimitiveType existing = declarations.existingType(shape.path);
        if (existing != null && !shape.isObject && shape.elements == null && holds(existing, shape)) {
            return leaf(name, existing, shape);
        } else if (Type.json().equals(existing) && (shape.isObject || shape.elements != null)) {
            return Target.leaf(name, Type.json(), plain);
        } else if (forms > 1) {
            notes.add("Column '" + shape.path + "' holds JSON text, because its values are of several kinds");
            return Target.leaf(name, Type.json(), plain);
        } else if (shape.elements != null) {
            Target element = infer("element", shape.elements);
            return new Target(Field.optional(name, new ListType(element.field)), plain, List.of(element), false);
        } else if (shape.entries != null || (shape.isObject && declarations.isExistingMap(shape.path))) {
            Target key = Target.leaf("key", Type.string(), plain);
            Target value = infer("value", shape.entries());
            Field field = Field.optional(name, Type.map(Type.string(), value.field.type()));
            return new Target(field, plain, List.of(key, value), false);
        } else if (!shape.fields.isEmpty()) {
            return struct(name, shape);
        } else if (values.count == 0) {
            return vacant(name, shape);
        }
        return single(name, shape);
    }

    private Target vacant(String name, Shape shape) {
        if (isStream && !sawAll && !shape.isObject) {
            staysText(
                    shape,
                    "the start of the stream has no value for it",
                    asType(shape, "TYPE") + " chooses another type");
        }
        // Parquet has no struct without fields.
        Field field = Field.optional(name, shape.isObject ? Type.json() : Type.string());
        return new Target(field, reading(shape, field.type(), false), List.of(), !sawAll && !isStream);
    }

    /** Whether the type that a column has in the dataset suits these values too. */
    private boolean holds(PrimitiveType existing, Shape shape) {
        Evidence values = shape.values;
        if (values.count == 0 || existing.equals(Type.string())) {
            return true;
        } else if (existing.equals(Type.json())) {
            return shape.fromJson;
        }
        return numbers(shape).count == values.count
                && hasClearMark(shape)
                && values.blanks != (Reading.BARE | Reading.QUOTED)
                && numbers(shape).fits(existing);
    }

    private Target single(String name, Shape shape) {
        Evidence values = shape.values;
        NumberEvidence numbers = numbers(shape);
        long typed = Math.max(Math.max(values.point.count, values.comma.count), values.moments);
        Setting<Byte> mark = options.of(shape.path).decimal();
        Type type = null;
        if (values.booleans == values.count) {
            type = Type.bool();
        } else if (values.moments == values.count) {
            type = moment(shape);
        } else if (numbers.count == values.count && (numbers.finiteCount > 0 || shape.fromJson)) {
            type = number(shape, numbers);
        } else if (shape.fromJson && values.jsonStrings < values.count) {
            // The conversion reports the first number or boolean that becomes text.
            return leaf(name, Type.string(), shape);
        } else if (mark != null && values.numbers.count == values.count && numbers.count < values.count) {
            staysText(
                    shape,
                    "--decimal " + mark.text() + " does not fit all its numbers",
                    Setting.advice("--decimal", shape.path, mark.value() == '.' ? "comma" : "point") + " reads them");
        } else if (values.text == null && typed > 0 && numbers.count < values.count) {
            staysText(
                    shape, "its values are not spelled alike", asType(shape, "TYPE") + " names the first that differs");
        } else if (values.text != null && !shape.fromJson) {
            explainText(shape, values.text, 2 * Math.max(typed, values.booleans) >= values.count);
        }
        if (type != null && values.blanks == (Reading.BARE | Reading.QUOTED)) {
            type = staysText(
                    shape,
                    "it has both empty text (\"\") and nulls",
                    Setting.advice("--null", shape.path, "") + " reads both as null");
        }
        if (type == null && values.spaced != null) {
            notes.add("Column '" + shape.path + "' keeps the spaces around " + values.spaced + "; "
                    + Setting.quoted("--trim=" + shape.path) + " removes them");
        }
        Setting<?> format = options.of(shape.path).dateFormat();
        if (format != null && !format.isGeneral() && values.moments < values.count) {
            notes.add("Column '" + shape.path + "' holds no dates, because not all its values match " + format.text()
                    + "; " + asType(shape, "date") + " names the first that does not");
        }
        return leaf(name, type == null ? Type.string() : type, shape);
    }

    private void explainText(Shape shape, Example text, boolean mostlyTyped) {
        String value = text.unquoted();
        if (value.matches("\\d{1,2}([-/.])(\\d{1,2}|\\p{Alpha}{3})\\1\\d\\d( .*)?")) {
            staysText(
                    shape,
                    text + " may be a date without a century",
                    "a pattern reads it, as in " + Setting.advice("--date-format", shape.path, "dd/MM/yy"));
        } else if (value.matches("[+0]\\d+") && mostlyTyped) {
            staysText(shape, "a number would change " + text, asType(shape, "int64") + " accepts that");
        } else if (value.matches("\\([\\d.,]+\\)|[\\d.,]+ ?[-%\\p{Sc}]|-?\\p{Sc} ?-?[\\d.,]+")) {
            staysText(
                    shape, text + " has a sign that a number would lose", "export plain numbers to get a number type");
        } else if (mostlyTyped && value.matches("(?sU).*\\d.*") && !value.startsWith("#")) {
            staysText(shape, text + " is unlike its other values", "mend it to get their type");
        } else if (mostlyTyped) {
            staysText(
                    shape,
                    text + " is unlike its other values",
                    "if that means no value, pass " + Setting.advice("--null", shape.path, value));
        }
    }

    private @Nullable Type number(Shape shape, NumberEvidence numbers) {
        Evidence values = shape.values;
        Setting<Byte> mark = options.of(shape.path).decimal();
        String comma = Setting.advice("--decimal", shape.path, "comma");
        if (numbers.addressCount == numbers.count && (mark == null || mark.isGeneral())) {
            return inDoubt(shape, values.marked + " may be an IP address", comma + " reads it as a number");
        } else if (!hasClearMark(shape) && values.mayBeList != null) {
            return inDoubt(
                    shape,
                    values.mayBeList + " may be a list, as other values have no comma",
                    comma + " reads it as a number");
        } else if (!hasClearMark(shape)) {
            return inDoubt(
                    shape,
                    values.unclearMark + " can be read in two ways, and that file does not show which",
                    Setting.advice("--decimal", shape.path, "point") + " or " + comma + " decides");
        } else if (numbers.mayBeCodes() && !shape.fromJson) {
            return staysText(
                    shape, "a value such as 12E3 may be a code", asType(shape, "double") + " reads it as a number");
        }
        // A float column takes 0.1 as it is written, but not the double that is nearest to it.
        boolean joinsFloats = Type.float32().equals(declarations.existingType(shape.path));
        Type type = joinsFloats && numbers.decimal() != null ? numbers.decimal() : numbers.type();
        return type != null
                ? type
                : staysText(
                        shape,
                        "no number type keeps all its digits",
                        asType(shape, "double") + " --round " + Setting.quoted(shape.path) + " rounds them");
    }

    private @Nullable Type moment(Shape shape) {
        Evidence values = shape.values;
        Setting<TimeText.Order> order = options.of(shape.path).dateOrder();
        String orders = Setting.advice("--date-order", shape.path, "dmy") + " or "
                + Setting.advice("--date-order", shape.path, "mdy");
        String type = values.withOffset > 0 ? "timestamp" : "local timestamp";
        if (order == null && values.unclearOrder != null) {
            return inDoubt(
                    shape,
                    "the dates of its file do not settle whether the day comes first in " + values.unclearOrder,
                    orders + " decides");
        } else if (order != null
                && (order.value() == TimeText.Order.MDY ? values.monthFirst : values.dayFirst) < values.count) {
            return inDoubt(
                    shape,
                    "--date-order " + order.text() + " does not fit all its dates",
                    orders + " is for this column alone, and files that differ must be converted one by one");
        } else if (values.withOffset > 0 && values.withOffset < values.count) {
            return staysText(shape, "only some of its times have an offset", "no Parquet type holds both kinds");
        } else if (values.withTime > 0
                && values.withTime < values.count
                && (values.withOffset > 0 || !joinsTimes(shape))) {
            return staysText(
                    shape, "only some of its dates have a time", asType(shape, type) + " gives the others midnight");
        } else if (values.nanos != null && joinsTimes(shape)) {
            return values.withOffset > 0 ? Type.timestamp(TimeUnit.NANOS) : Type.localTimestamp(TimeUnit.NANOS);
        } else if (values.nanos != null) {
            return staysText(
                    shape,
                    values.nanos + " needs a type that Spark cannot read",
                    asType(shape, type + "(nanos)") + " chooses it");
        } else if (values.withTime == 0) {
            return Type.date();
        }
        return values.withOffset > 0 ? Type.timestamp(TimeUnit.MICROS) : Type.localTimestamp(TimeUnit.MICROS);
    }

    /** Whether the dataset has dates or timestamps here, which settles that the values are no text. */
    private boolean joinsTimes(Shape shape) {
        PrimitiveType existing = declarations.existingType(shape.path);
        return existing != null && (existing.kind() == Kind.DATE || existing.kind() == Kind.TIMESTAMP);
    }

    private Target declared(Field field, Shape shape) {
        List<Target> children = new ArrayList<>();
        for (Field child : field.type().children()) {
            Shape seen = switch (field.type().layout()) {
                case LISTS -> shape.elements;
                case MAPS -> child.name().equals("value") ? shape.entries : null;
                default -> shape.fields.get(child.name());
            };
            children.add(declared(child, seen == null ? shape.below(child.name()) : seen));
        }
        if (field.type() instanceof PrimitiveType type && type.kind() != Kind.STRING) {
            boolean hasOrder = options.of(shape.path).dateOrder() != null;
            hasDoubts |= !hasClearMark(shape) || (!hasOrder && shape.values.unclearOrder != null);
        }
        return new Target(field, reading(shape, field.type(), true), children, false);
    }

    private Target leaf(String name, Type type, Shape shape) {
        // Only a type that was chosen, here by the dataset, gives a date alone its midnight.
        Evidence values = shape.values;
        boolean chosen = joinsTimes(shape)
                && values.withTime > 0
                && values.withTime < values.count
                && !type.equals(Type.string());
        return Target.leaf(name, type, reading(shape, type, chosen));
    }

    private Reading reading(Shape shape, Type type, boolean declared) {
        Evidence values = shape.values;
        ColumnOptions chosen = options.of(shape.path);
        Setting<?> overriding = values.moments > 0 ? chosen.dateOrder() : chosen.decimal();
        dependsOnFiles |= overriding == null && !type.equals(Type.string()) && !values.spellings.isEmpty();
        int blanks = declared ? Reading.BARE | Reading.QUOTED : values.blanks == 0 ? Reading.BARE : values.blanks;
        Changes changes = new Changes();
        Setting<Byte> mark = chosen.decimal();
        if (mark != null && mark.value() == '.' && values.unclearMark != null && !type.equals(Type.string())) {
            // The conversion reports no decimal point, but here it is one only because the option says so.
            changes.add(Changes.Change.MARKS, values.unclearMark);
        }
        return new Reading(shape.path, chosen, values.spellings, blanks, declared, changes);
    }

    /** The numbers as read with the chosen decimal mark, or else with that of each file. */
    private NumberEvidence numbers(Shape shape) {
        Setting<Byte> mark = options.of(shape.path).decimal();
        if (mark == null || shape.fromJson) {
            return shape.values.numbers;
        }
        return mark.value() == ',' ? shape.values.comma : shape.values.point;
    }

    private boolean hasClearMark(Shape shape) {
        return options.of(shape.path).decimal() != null
                || (shape.values.unclearMark == null && shape.values.mayBeList == null);
    }

    private static String asType(Shape shape, String type) {
        return Setting.advice("--type", shape.path, type);
    }

    /** Keeps the text of a column that an option, or more of the input, could settle. */
    private @Nullable Type inDoubt(Shape shape, String reason, String wayOut) {
        hasDoubts = true;
        PrimitiveType existing = declarations.existingType(shape.path);
        if (existing != null && conflict == null) {
            conflict = "Column '" + shape.path + "' is " + existing + " in the dataset, but " + reason + "; " + wayOut;
        }
        return staysText(shape, reason, wayOut);
    }

    private @Nullable Type staysText(Shape shape, String reason, String wayOut) {
        notes.add("Column '" + shape.path + "' stays text, because " + reason + "; " + wayOut);
        return null;
    }
}
