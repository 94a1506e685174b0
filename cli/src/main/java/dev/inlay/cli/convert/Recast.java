package dev.inlay.cli.convert;

import static java.util.Objects.requireNonNull;

import dev.inlay.InvalidValueException;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.Cast;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of a typed source in the types that the user chose. Values are kept exactly or refused. */
final class Recast implements Source {
    private final BatchSource source;
    private final Schema found;
    private final Declarations declarations;
    private final boolean retyped;
    private final Schema schema;

    Recast(BatchSource source, Declarations declarations) throws IOException {
        this.source = source;
        this.found = source.schema();
        this.declarations = declarations;
        retyped = declarations.schema() != null || !declarations.typeTexts.isEmpty();
        schema = choose();
    }

    private Schema choose() throws IOException {
        Schema given = declarations.schema();
        if (given != null) {
            checkFields(found.fields(), given.fields(), "");
            return given;
        }
        Type root = choose(new StructType(found.fields()), "");
        checkFields(found.fields(), root.children(), "");
        return Schema.of(root.children()).withName(found.name());
    }

    private Type choose(Type type, String path) {
        Type chosen = path.isEmpty() ? null : declarations.typeOf(path);
        if (chosen != null) {
            return chosen;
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
        if (schema.equals(found)) {
            source.forEachBatch(sink::write);
            return;
        }
        Cast cast = Cast.throughText(found, schema);
        long[] rowsBefore = {0};
        source.forEachBatch(batch -> {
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

    @Override
    public void widen(Misfit misfit) {
        throw new CommandException(misfit.getMessage() + "; --type " + misfit.column + "=string keeps every value");
    }

    @Override
    public List<String> notes() {
        return source.notes();
    }
}
