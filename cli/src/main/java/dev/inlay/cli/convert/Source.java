package dev.inlay.cli.convert;

import static java.util.Objects.requireNonNull;

import dev.inlay.cli.shell.CommandException;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;

/** Rows to convert. */
interface Source {
    /** The schema as far as it is known. */
    Schema schema();

    /** The {@link #schema()} with each type that Inlay does not write replaced, but in the columns at declared paths. */
    default Schema writableSchema(Predicate<String> isDeclared) throws IOException {
        return schema();
    }

    /**
     * Writes all rows, from the first.
     *
     * @throws Misfit if one needs a wider schema
     */
    void writeTo(Sink sink) throws IOException;

    /** Changes the schema so that the rows can be written again, or throws a {@code CommandException}. */
    default void widen(Misfit misfit) throws IOException {
        throw new CommandException(requireNonNull(misfit.getMessage()));
    }

    default Inheritance inheritance() {
        return Inheritance.NONE;
    }

    /** What the user should know, once the rows are written. */
    default List<String> notes() {
        return List.of();
    }

    interface Sink {
        /** The batches that follow are of this input. Only text and Avro sources tell. */
        default void begin(Input input) {}

        void write(Batch batch) throws IOException;
    }
}
