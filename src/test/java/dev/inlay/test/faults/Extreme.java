package dev.inlay.test.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.codec.Compression;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.metadata.Encoding;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.RowCursor;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.MapVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import dev.inlay.writer.WriteOptions;
import dev.inlay.writer.WriteTarget;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A program that takes one step with extreme data in the current folder. It prints the limit that it meets, if any. */
final class Extreme {
    private static final Path FILE = Path.of("file");
    private static final Path FOLDER = Path.of("folder");
    private static final Schema IDS = Schema.of(Field.required("id", Type.int64()));
    private static final WriteOptions RAW =
            WriteOptions.defaults().withCompression(Compression.NONE).withEncoding("id", Encoding.PLAIN);

    @SuppressWarnings("ArrayRecordComponent")
    public record Blob(long id, byte[] value) {}

    public record Series(long id, List<Long> values) {}

    private Extreme() {}

    /** Takes the step, and a size or a path. */
    public static void main(String[] arguments) throws IOException {
        try {
            if (arguments[0].equals("readMaps")) {
                readMaps(Path.of(arguments[1]));
            } else {
                step(arguments[0], Integer.parseInt(arguments[1]));
            }
        } catch (LimitExceededException e) {
            System.out.println(e.getMessage());
        }
        assertThat(MemoryBudget.shared().used()).isZero();
        assertThat(Leftovers.files(Path.of(".")))
                .noneMatch(file -> file.toString().matches(".*(_inlay|\\.tmp).*"));
    }

    private static void step(String name, int size) throws IOException {
        switch (name) {
            case "writeIds" -> writeIds(RAW, size);
            case "writeOneChunk" ->
                writeIds(
                        RAW.withRowGroupRows(size)
                                .withRowGroupBytes(4L << 30)
                                .withMemoryBudget(MemoryBudget.ofBytes(8L << 30)),
                        size);
            case "writeRowGroups" -> writeIds(WriteOptions.defaults().withRowGroupRows(1), size);
            case "readIds" -> readIds(size);
            case "writeValue" -> ParquetWriter.to(FILE).overwrite().writeAll(Blob.class, blobs(size));
            case "readValue" -> readValue(FILE, size);
            case "readValueAsRecord" ->
                assertValue(
                        ByteBuffer.wrap(
                                ParquetReader.readAll(FILE, Blob.class).get(1).value()),
                        size);
            case "sortValue" -> {
                DatasetWriter.to(FOLDER)
                        .sortBy("id")
                        .spillTo(Path.of("."))
                        .mode(SaveMode.OVERWRITE)
                        .writeAll(Blob.class, blobs(size));
                readValue(FOLDER, size);
            }
            case "columns" -> {
                columns(ParquetWriter.to(FILE), FILE, size);
                columns(DatasetWriter.to(FOLDER).sortBy("c0").spillTo(Path.of(".")), FOLDER, size);
            }
            case "writeList" -> writeList(size);
            case "readList" -> readList(size);
            default -> throw new IllegalArgumentException(name);
        }
    }

    private static void writeIds(WriteOptions options, int rows) throws IOException {
        long[] ids = new long[50_000];
        try (BatchWriter out = ParquetWriter.to(FILE, options).batches(IDS)) {
            for (int from = 0; from < rows; from += ids.length) {
                for (int i = 0; i < ids.length; i++) {
                    ids[i] = (long) from + i;
                }
                out.write(Batch.of(IDS, LongVector.of(ids, Math.min(ids.length, rows - from), null)));
            }
            out.commit();
        }
    }

    private static void readIds(int rows) throws IOException {
        try (ParquetReader file = ParquetReader.open(FILE)) {
            assertIds(file.scan(), 0, rows);
            assertIds(file.scan().where("id >= " + (rows - 3)), rows - 3, rows);
            assertIds(file.scan().offset(rows - 3), rows - 3, rows);
            assertThat(file.scan().count()).isEqualTo(rows);
            assertThat(file.scan().splits()).hasSameSizeAs(file.metadata().rowGroups());
            long half = Files.size(FILE) / 2;
            assertThat(file.scan(0, half).count()
                            + file.scan(half, Long.MAX_VALUE).count())
                    .isEqualTo(rows);
        }
    }

    private static void assertIds(Scan scan, long from, long to) throws IOException {
        long next = from;
        for (Batch batch : scan.batches()) {
            long[] ids = batch.longs(0).array();
            for (int i = 0, count = batch.rowCount(); i < count; i++) {
                if (ids[i] != next++) {
                    throw new AssertionError("Row " + (next - 1) + " holds " + ids[i]);
                }
            }
        }
        assertThat(next).isEqualTo(to);
    }

    /** A value between two small ones. It compresses by 3%, so that its page is stored compressed. */
    private static List<Blob> blobs(int size) {
        ByteBuffer value = ByteBuffer.allocate(size);
        SplittableRandom random = new SplittableRandom(1);
        while (value.hasRemaining()) {
            value.putLong(word(random, value.position()));
        }
        return List.of(new Blob(0, new byte[1]), new Blob(1, value.array()), new Blob(2, new byte[2]));
    }

    private static long word(SplittableRandom random, int position) {
        return position % 10_000 < 300 ? 0 : random.nextLong();
    }

    private static void assertValue(ByteBuffer value, int size) {
        assertThat(value.remaining()).isEqualTo(size);
        SplittableRandom random = new SplittableRandom(1);
        for (int position = 0; position < size; position += Long.BYTES) {
            if (value.getLong() != word(random, position)) {
                throw new AssertionError("The value has changed at byte " + position);
            }
        }
    }

    private static void readValue(Path path, int size) throws IOException {
        long rows = 0;
        try (Dataset data = Dataset.open(path)) {
            for (Batch batch : data.scan().batches()) {
                for (int i = 0; i < batch.rowCount(); i++, rows++) {
                    if (rows == 1) {
                        assertValue(batch.binaries("value").buffer(i), size);
                    }
                }
            }
        }
        assertThat(rows).isEqualTo(3);
    }

    private static void columns(WriteTarget target, Path path, int count) throws IOException {
        int rows = 2000;
        Schema schema = Schema.of(IntStream.range(0, count)
                .mapToObj(i -> Field.optional("c" + i, Type.int64()))
                .toList());
        try (RowWriter out = target.rows(schema)) {
            for (long row = 0; row < rows; row++) {
                out.write(LongStream.range(row, row + count).boxed().toList());
            }
            out.commit();
        }
        try (Dataset data = Dataset.open(path);
                RowCursor cursor = data.scan().rows()) {
            for (long row = 0; row < rows; row++) {
                assertThat(cursor.next()).isTrue();
                for (int column = 0; column < count; column++) {
                    if (cursor.getLong(column) != row + column) {
                        throw new AssertionError("Row " + row + " has changed in column " + column);
                    }
                }
            }
            assertThat(cursor.next()).isFalse();
            assertIds(data.scan().select("c7").where("c" + (count - 1) + " >= " + count), 8, rows + 7);
        }
    }

    private static void writeList(int size) throws IOException {
        List<Long> values = new AbstractList<>() {
            @Override
            public Long get(int index) {
                return 3L * index;
            }

            @Override
            public int size() {
                return size;
            }
        };
        ParquetWriter.to(FILE)
                .overwrite()
                .writeAll(
                        Series.class,
                        List.of(new Series(0, List.of(1L)), new Series(1, values), new Series(2, List.of())));
    }

    private static void readList(int size) throws IOException {
        try (ParquetReader file = ParquetReader.open(FILE)) {
            long elements = 0;
            for (Batch batch : file.scan().batches()) {
                elements += batch.lists("values").elements().size();
            }
            assertThat(elements).isEqualTo(size + 1);
            try (Stream<Series> records = file.scan().where("id = 1").records(Series.class)) {
                List<Long> values = records.findFirst().orElseThrow().values();
                assertThat(values.size()).isEqualTo(size);
                assertThat(IntStream.range(0, size).allMatch(i -> values.get(i) == 3L * i))
                        .isTrue();
            }
        }
    }

    /** Two rows, each a map from 2^30 letters to 1. */
    private static void readMaps(Path path) throws IOException {
        int rows = 0;
        try (ParquetReader file = ParquetReader.open(path)) {
            for (Batch batch : file.scan().batches()) {
                MapVector maps = batch.maps(0);
                for (int i = 0; i < batch.rowCount(); i++, rows++) {
                    ByteBuffer key = ((BinaryVector) maps.keys()).buffer(i);
                    assertThat(key.remaining()).isEqualTo(1 << 30);
                    while (key.hasRemaining()) {
                        if (key.getLong() != 0x6161616161616161L) {
                            throw new AssertionError("A key is not all a");
                        }
                    }
                    assertThat(((IntVector) maps.values()).get(i)).isEqualTo(1);
                }
            }
        }
        assertThat(rows).isEqualTo(2);
    }
}
