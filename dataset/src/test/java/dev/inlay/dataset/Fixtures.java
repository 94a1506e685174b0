package dev.inlay.dataset;

import dev.inlay.io.InputFile;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.Values;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import dev.inlay.writer.WriteOptions;
import dev.inlay.writer.WriteTarget;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Small datasets, and what a storage holds. */
final class Fixtures {
    record Row(long id, String k) {}

    private Fixtures() {}

    /** Rows with ids from {@code from} up to {@code to}, dealt in turn to the partitions. */
    static List<Row> rows(long from, long to, String... partitions) {
        return LongStream.range(from, to)
                .mapToObj(id -> new Row(id, partitions[(int) (id % partitions.length)]))
                .toList();
    }

    static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    static DatasetWriter byK(Storage storage, SaveMode mode) {
        return DatasetWriter.to(storage).partitionBy("k").mode(mode);
    }

    static Schema schema(String fields) {
        return Schema.parse("message m {" + fields + "}");
    }

    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    static void write(WriteTarget target, Schema schema, List<? extends List<?>> rows) throws IOException {
        try (RowWriter out = target.rows(schema)) {
            for (List<?> row : rows) {
                out.write(row);
            }
            out.commit();
        }
    }

    /** A file as another program would put it there. */
    static void putFile(Storage storage, String key, String fields, Object... row) throws IOException {
        putFile(storage, key, WriteOptions.defaults(), schema(fields), List.of(row(row)));
    }

    static void putFile(Storage storage, String key, WriteOptions options, Schema schema, List<? extends List<?>> rows)
            throws IOException {
        write(ParquetWriter.to(storage.replace(key), options), schema, rows);
    }

    static void putId(Storage storage, String key, long id) throws IOException {
        putFile(storage, key, "required int64 id;", id);
    }

    static void putText(Storage storage, String key, String text) throws IOException {
        try (OutputFile file = storage.replace(key)) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            file.write(bytes, 0, bytes.length);
            file.commit();
        }
    }

    static byte[] bytes(Storage storage, String key) throws IOException {
        try (InputFile file = storage.open(key)) {
            byte[] bytes = new byte[(int) file.length()];
            file.read(0, bytes, 0, bytes.length);
            return bytes;
        }
    }

    static List<List<Object>> read(Scan scan) throws IOException {
        List<List<Object>> rows = new ArrayList<>();
        try (BatchReader batches = scan.batches()) {
            for (Batch batch : batches) {
                for (int i = 0; i < batch.rowCount(); i++) {
                    rows.add(new ArrayList<>(Values.row(batch, i).values()));
                }
            }
        }
        return rows;
    }

    static List<List<Object>> read(Storage storage) throws IOException {
        try (Dataset dataset = Dataset.open(storage)) {
            return read(dataset.scan());
        }
    }

    static List<Long> ids(Scan scan) throws IOException {
        return read(scan.select("id")).stream().map(row -> (Long) row.get(0)).toList();
    }

    /** Sorted; none if there is no dataset. */
    static List<Long> ids(Storage storage) throws IOException {
        try (Dataset dataset = Dataset.open(storage)) {
            return ids(dataset.scan()).stream().sorted().toList();
        } catch (NoSuchFileException none) {
            return List.of();
        }
    }

    static List<DataFile> files(Storage storage) throws IOException {
        try (Dataset dataset = Dataset.open(storage)) {
            return dataset.files();
        }
    }

    /** Every file, hidden ones too. */
    static List<String> keys(Storage storage) throws IOException {
        return storage.listRecursively("").stream().map(Storage.Entry::key).toList();
    }

    /** What is there beside {@code _SUCCESS} and the files that Inlay reads. */
    static List<String> leftovers(Storage storage) throws IOException {
        List<String> keys = new ArrayList<>(keys(storage));
        keys.remove("_SUCCESS");
        files(storage).forEach(file -> keys.remove(file.key()));
        return keys;
    }
}
