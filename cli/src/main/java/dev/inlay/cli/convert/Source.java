package dev.inlay.cli.convert;

import static java.util.Objects.requireNonNull;

import dev.inlay.cli.shell.CommandException;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import java.io.IOException;
import java.util.List;

/** Rows to convert. */
interface Source extends BatchSource {
    /** The schema as far as it is known. */
    @Override
    Schema schema();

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

    @Override
    default void forEachBatch(BatchSink sink) throws IOException {
        writeTo(sink::accept);
    }

    @Override
    default <T> T withRestarts(Attempt<T> attempt) throws IOException {
        while (true) {
            try {
                return attempt.run(this);
            } catch (Misfit misfit) {
                widen(misfit);
            }
        }
    }

    /** What the user should know, once the rows are written. */
    @Override
    default List<String> notes() {
        return List.of();
    }

    interface Sink {
        /** The batches that follow are of this input. Only text and Avro sources tell. */
        default void begin(Input input) {}

        void write(Batch batch) throws IOException;
    }
}
