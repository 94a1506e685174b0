package dev.inlay.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.input.ImportOptions;
import dev.inlay.dataset.input.Input;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.Values;
import dev.inlay.writer.ParquetWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AvroSourceTest {
    @TempDir
    Path folder;

    private static byte[] avro(String field, long... values) throws IOException {
        Schema schema = SchemaBuilder.record("Row").fields().requiredLong(field).endRecord();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<Object> out = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            out.create(schema, bytes);
            for (long value : values) {
                out.append(new GenericRecordBuilder(schema).set(field, value).build());
            }
        }
        return bytes.toByteArray();
    }

    private Path save(String name, byte[] bytes) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.write(file, bytes);
    }

    private static List<Map<String, Object>> rows(BatchSource source) throws IOException {
        List<Map<String, Object>> rows = new ArrayList<>();
        source.forEachBatch(batch -> {
            for (int i = 0; i < batch.rowCount(); i++) {
                rows.add(Values.row(batch, i));
            }
        });
        return rows;
    }

    @Test
    void aFolderBecomesParquetWithItsPartitionColumns() throws IOException {
        save("in/shop=a/1.avro", avro("n", 1, 2));
        save("in/shop=b/2.avro", avro("n", 3));
        ParquetWriter.to(folder.resolve("out.parquet")).writeAll(Avro.source(folder.resolve("in")));

        try (Dataset written = Dataset.open(folder.resolve("out.parquet"))) {
            assertThat(rows(written.scan())).hasToString("[{n=1, shop=a}, {n=2, shop=a}, {n=3, shop=b}]");
        }
    }

    @Test
    void aGzippedStreamIsRead() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(avro("n", 1, 2));
        }
        Input input = Input.of("upload", new ByteArrayInputStream(zipped.toByteArray()));
        assertThat(rows(Avro.source(input))).containsExactly(Map.of("n", 1L), Map.of("n", 2L));
    }

    @Test
    void aChosenTypeKeepsEveryValueOrRefusesIt() throws IOException {
        Path in = save("in.avro", avro("n", 1, 300));
        assertThat(rows(Avro.source(in, ImportOptions.defaults().withType("n", "string"))))
                .containsExactly(Map.of("n", "1"), Map.of("n", "300"));
        assertThatThrownBy(() -> rows(Avro.source(in, ImportOptions.defaults().withType("n", "int8"))))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("Row 2", "withType(\"n\", \"string\") keeps every value");
        assertThatThrownBy(() -> rows(Avro.source(in, ImportOptions.defaults().withType("m", "int8"))))
                .isInstanceOf(SchemaException.class)
                .hasMessage("withType names 'm', but the columns are n");
    }

    @Test
    void damageAndDifferentSchemasAreLibraryExceptions() throws IOException {
        byte[] bytes = avro("n", 1, 2);
        Path cut = save("cut.avro", Arrays.copyOf(bytes, bytes.length - 3));
        assertThatThrownBy(() -> rows(Avro.source(cut)))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("cannot be read as Avro");

        Input both = Input.of(List.of(save("a.avro", bytes), save("b.avro", avro("m", 1))));
        assertThatThrownBy(() -> rows(Avro.source(both)))
                .isInstanceOf(SchemaException.class)
                .hasMessageContainingAll("b.avro has another schema", "mode(APPEND)");
    }
}
