package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.cli.Run;
import dev.inlay.dataset.Dataset;
import dev.inlay.reader.BatchReader;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a conversion printed and wrote. */
record Converted(Schema schema, List<Map<String, Object>> rows, String out, String notes) {
    /** Converts text in a new file of this name. */
    static Converted text(Path folder, String name, String text, Object... options) {
        return file(save(folder, name, text.getBytes(UTF_8)), options);
    }

    static Converted file(Path in, Object... options) {
        Path out = in.resolveSibling(in.getFileName() + ".parquet");
        return of(run(in, out, options), out);
    }

    /** The message of a conversion that fails and leaves nothing behind. */
    static String failure(Path folder, String name, String text, Object... options) {
        return refusal(save(folder, name, text.getBytes(UTF_8)), options);
    }

    static String refusal(Path in, Object... options) {
        String message = run(in, in.resolveSibling("out.parquet"), options).failed();
        assertThat(in.getParent().toFile().list())
                .containsExactly(in.getFileName().toString());
        return message;
    }

    static Run run(Object in, Path out, Object... options) {
        return Run.inlay(
                Stream.concat(Stream.of("convert", in, out), Stream.of(options)).toArray());
    }

    static Path save(Path folder, String name, byte[] bytes) {
        try {
            return Files.write(Files.createTempDirectory(folder, "in").resolve(name), bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Converted of(Run run, Path out) {
        run.succeeded();
        List<Map<String, Object>> rows = new ArrayList<>();
        try (Dataset data = Dataset.open(out);
                BatchReader batches = data.scan().batches()) {
            for (Batch batch : batches) {
                for (int i = 0; i < batch.rowCount(); i++) {
                    rows.add(Values.row(batch, i));
                }
            }
            return new Converted(data.schema(), rows, run.out(), run.err());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Object> column(String name) {
        return rows.stream().map(row -> row.get(name)).toList();
    }

    String type(String name) {
        return schema.field(schema.indexOf(name)).type().toString();
    }

    List<String> names() {
        return schema.fields().stream().map(Field::name).toList();
    }
}
