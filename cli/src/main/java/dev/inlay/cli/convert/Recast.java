package dev.inlay.cli.convert;

import static java.util.Objects.requireNonNull;

import dev.inlay.InvalidValueException;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.Cast;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The rows of a typed source in the types that the user chose, and with INT96 as timestamps: in microseconds, or if a
 * value needs them in nanoseconds. Values are kept exactly or refused.
 */
final class Recast implements Source {
    private final Source source;
    private final Declarations declarations;
    private final boolean retyped;

    /** The columns of INT96, and those among them that need nanoseconds. */
    private final Set<String> int96 = new HashSet<>();

    private final Set<String> nanos = new HashSet<>();
    private Schema schema;
    private boolean surveyed;

    Recast(Source source, Declarations declarations) {
        this.source = source;
        this.declarations = declarations;
        retyped = declarations.schema() != null || !declarations.typeTexts.isEmpty();
        schema = choose();
    }

    private Schema choose() {
        Schema given = declarations.schema();
        if (given != null) {
            checkFields(source.schema().fields(), given.fields(), "");
            return given;
        }
        Type root = choose(new StructType(source.schema().fields()), "");
        checkFields(source.schema().fields(), root.children(), "");
        return Schema.of(root.children()).withName(source.schema().name());
    }

    private Type choose(Type type, String path) {
        Type chosen = path.isEmpty() ? null : declarations.typeOf(path);
        if (chosen != null) {
            return chosen;
        } else if (type instanceof PrimitiveType primitive && primitive.kind() == Kind.INT96) {
            int96.add(path);
            return Type.timestamp(nanos.contains(path) ? TimeUnit.NANOS : TimeUnit.MICROS);
        }
        return type.withChildren(type.children().stream()
                .map(child -> child.withType(choose(child.type(), Declarations.path(path, child.name()))))
                .toList());
    }

    private static void checkFields(List<Field> found, List<Field> wanted, String parent) {
        Map<String, Field> byName = new HashMap<>();
        wanted.forEach(field -> byName.put(field.name(), field));
        for (Field field : found) {
            String path = Declarations.path(parent, field.name());
            Field match = byName.get(field.name());
            if (match == null) {
                throw new CommandException("The input has the column '" + path + "'; add it to --schema");
            } else if (match.type().getClass() != field.type().getClass()) {
                throw new CommandException(
                        "Column '" + path + "' is " + field.type() + " and cannot become " + match.type());
            }
            checkFields(field.type().children(), match.type().children(), path);
        }
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public void writeTo(Sink sink) throws IOException {
        if (schema.equals(source.schema())) {
            source.writeTo(sink);
            return;
        }
        Cast cast = Cast.throughText(source.schema(), schema);
        long[] rowsBefore = {0};
        source.writeTo(batch -> {
            sink.write(recast(cast, batch, rowsBefore[0]));
            rowsBefore[0] += batch.rowCount();
        });
    }

    private Batch recast(Cast cast, Batch batch, long rowsBefore) {
        try {
            return cast.apply(batch);
        } catch (InvalidValueException e) {
            Cast.Refusal refusal = requireNonNull(cast.refusal(batch));
            String column = String.join(".", refusal.path());
            throw new Misfit("Row " + (rowsBefore + refusal.row() + 1) + ": " + refusal.problem(), column, retyped);
        }
    }

    private static ColumnVector child(ColumnVector vector, int index) {
        if (vector instanceof ListVector lists) {
            return lists.elements();
        }
        return ((StructVector)
                        (vector instanceof MapVector maps ? maps.entries().elements() : vector))
                .field(index);
    }

    @Override
    public void widen(Misfit misfit) throws IOException {
        if (!surveyed && !int96.isEmpty()) {
            surveyed = true;
            Type root = new StructType(source.schema().fields());
            source.writeTo(batch -> findNanos(root, StructVector.of(batch.columns(), batch.rowCount(), null), ""));
            schema = choose();
            return;
        }
        throw new CommandException(misfit.getMessage() + "; --type " + misfit.column + "=string keeps every value");
    }

    @SuppressWarnings("JavaInstantGetSecondsGetNano") // Only the fraction matters.
    private void findNanos(Type type, ColumnVector vector, String path) {
        if (int96.contains(path) && vector instanceof BinaryVector times) {
            for (int i = 0; i < times.size(); i++) {
                if (times.length(i) > 0 && !times.isNull(i) && times.instant(i).getNano() % 1000 != 0) {
                    nanos.add(path);
                    return;
                }
            }
        }
        for (int i = 0; i < type.children().size(); i++) {
            Field field = type.children().get(i);
            findNanos(field.type(), child(vector, i), Declarations.path(path, field.name()));
        }
    }

    @Override
    public Inheritance inheritance() {
        return retyped ? source.inheritance().retyped() : source.inheritance();
    }

    @Override
    public List<String> notes() {
        return source.notes();
    }
}
