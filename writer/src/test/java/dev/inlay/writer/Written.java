package dev.inlay.writer;

import dev.inlay.format.ChunkIndexes;
import dev.inlay.format.Footer;
import dev.inlay.format.OffsetIndex;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.Encoding;
import dev.inlay.metadata.EncodingStat;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.PageType;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A file in memory, and what tests ask of it. */
final class Written {
    static final WriteOptions DEFAULTS = WriteOptions.defaults();

    final byte[] bytes;
    final InputFile file;
    final FileMetadata metadata;

    Written(byte[] bytes) throws IOException {
        this.bytes = bytes;
        this.file = InputFile.of(bytes);
        this.metadata = Footer.read(file);
    }

    static Written of(WriteOptions options, Batch... batches) throws IOException {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        try (BatchWriter out = ParquetWriter.to(stream, options).batches(batches[0].schema())) {
            for (Batch batch : batches) {
                out.write(batch);
            }
            out.commit();
        }
        return new Written(stream.toByteArray());
    }

    /** One optional column named {@code c}. */
    static Batch column(Type type, ColumnVector vector) {
        return Batch.of(Schema.of(Field.optional("c", type)), vector);
    }

    static Batch longs(LongStream values) {
        return column(Type.int64(), LongVector.of(values.toArray()));
    }

    /** The first column of the first row group. */
    ColumnChunk chunk() {
        return metadata.rowGroups().get(0).chunks().get(0);
    }

    List<Encoding> dataEncodings() {
        return chunk().encodingStats().stream()
                .filter(stat -> stat.pageType() != PageType.DICTIONARY_PAGE)
                .map(EncodingStat::encoding)
                .toList();
    }

    List<Long> rowGroupRows() {
        return metadata.rowGroups().stream().map(RowGroup::rowCount).toList();
    }

    List<Long> pageStarts(int column) throws IOException {
        OffsetIndex pages = ChunkIndexes.of(metadata.rowGroups().get(0).chunks().get(column), file)
                .readOffsetIndex();
        return IntStream.range(0, pages.pageCount()).mapToObj(pages::firstRow).toList();
    }

    List<Object> rows() throws IOException {
        List<Object> rows = new ArrayList<>();
        try (ParquetReader reader = ParquetReader.open(ByteBuffer.wrap(bytes));
                BatchReader batches = reader.scan().batches()) {
            for (Batch batch : batches) {
                rows.addAll(rows(batch));
            }
        }
        return rows;
    }

    static List<Object> rows(Batch... batches) {
        List<Object> rows = new ArrayList<>();
        for (Batch batch : batches) {
            for (int i = 0; i < batch.rowCount(); i++) {
                rows.add(comparable(Values.row(batch, i)));
            }
        }
        return rows;
    }

    private static Object comparable(Object value) {
        if (value instanceof byte[] array) {
            return HexFormat.of().formatHex(array);
        } else if (value instanceof List<?> list) {
            return list.stream().map(Written::comparable).toList();
        } else if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> new Pair(comparable(entry.getKey()), comparable(entry.getValue())))
                    .toList();
        }
        return value;
    }

    record Pair(Object key, Object value) {}
}
