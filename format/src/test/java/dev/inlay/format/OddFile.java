package dev.inlay.format;

import dev.inlay.format.thrift.Annotation;
import dev.inlay.format.thrift.CompactWriter;
import dev.inlay.format.thrift.WireType;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.StoredField.Shape;
import dev.inlay.schema.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;

/**
 * A file of one optional column and ten rows, written field by field as other writers might. Its pages are only zeros.
 * Each part can be given more Thrift fields; of two with one id, the later counts.
 */
@SuppressWarnings("EnumOrdinal")
final class OddFile {
    static final int ROWS = 10;
    static final int CHUNK_BYTES = 100;

    private final PrimitiveType type;
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private String createdBy = "test version 1.0.0";
    private int columnOrder = 1;
    private Consumer<CompactWriter> root = out -> {};
    private Consumer<CompactWriter> leaf = out -> {};
    private Consumer<CompactWriter> metadata = out -> {};
    private Consumer<CompactWriter> chunk = out -> {};
    private Consumer<CompactWriter> rowGroup = out -> {};
    private Consumer<CompactWriter> footer = out -> {};

    OddFile() {
        this(Type.int32());
    }

    OddFile(PrimitiveType type) {
        this.type = type;
        body.writeBytes(new byte[] {'P', 'A', 'R', '1'});
        body.writeBytes(new byte[CHUNK_BYTES]);
    }

    static byte[] int32(int value) {
        return ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(value)
                .array();
    }

    static byte[] int64(long value) {
        return ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(value)
                .array();
    }

    static byte[] float64(double value) {
        return int64(Double.doubleToRawLongBits(value));
    }

    static byte[] int96(int day, long nanos) {
        return ByteBuffer.allocate(12).put(int64(nanos)).put(int32(day)).array();
    }

    static byte[] hex(String digits) {
        return java.util.HexFormat.of().parseHex(digits);
    }

    OddFile createdBy(String createdBy) {
        this.createdBy = createdBy;
        return this;
    }

    /** The member of the ColumnOrder union, or 0 for no column orders. */
    OddFile columnOrder(int member) {
        columnOrder = member;
        return this;
    }

    OddFile root(Consumer<CompactWriter> fields) {
        root = fields;
        return this;
    }

    OddFile leaf(Consumer<CompactWriter> fields) {
        leaf = leaf.andThen(fields);
        return this;
    }

    OddFile required() {
        return leaf(out -> out.i32(3, 0));
    }

    OddFile metadata(Consumer<CompactWriter> fields) {
        metadata = metadata.andThen(fields);
        return this;
    }

    OddFile chunk(Consumer<CompactWriter> fields) {
        chunk = chunk.andThen(fields);
        return this;
    }

    OddFile rowGroup(Consumer<CompactWriter> fields) {
        rowGroup = fields;
        return this;
    }

    OddFile footer(Consumer<CompactWriter> fields) {
        footer = fields;
        return this;
    }

    /** Puts bytes after the pages, and returns their offset. */
    int append(byte[] bytes) {
        body.writeBytes(bytes);
        return body.size() - bytes.length;
    }

    /** An offset index of pages that are each given as offset, size and first row. */
    OddFile offsetIndex(long... pages) {
        CompactWriter index = new CompactWriter().list(1, WireType.STRUCT, pages.length / 3);
        for (int i = 0; i < pages.length; i += 3) {
            index.begin()
                    .i64(1, pages[i])
                    .i32(2, (int) pages[i + 1])
                    .i64(3, pages[i + 2])
                    .end();
        }
        return index(4, index.finish());
    }

    /** Stores an index whose offset is field {@code id} of the chunk. */
    OddFile index(int id, byte[] bytes) {
        int offset = append(bytes);
        return chunk(out -> out.i64(id, offset).i32(id + 1, bytes.length));
    }

    byte[] bytes() {
        CompactWriter out = new CompactWriter().i32(1, 1).list(2, WireType.STRUCT, 2);
        root.accept(out.begin().string(4, "root").i32(5, 1));
        out.end()
                .begin()
                .i32(1, type.physical().ordinal())
                .i32(2, type.length())
                .i32(3, 1)
                .string(4, "x");
        new Annotation(type.logical(), Shape.STRUCT).write(out, 10);
        leaf.accept(out);
        out.end()
                .i64(3, 0)
                .list(4, WireType.STRUCT, 1)
                .begin()
                .list(1, WireType.STRUCT, 1)
                .begin()
                .begin(3);
        out.i32(1, type.physical().ordinal())
                .i32(4, 0)
                .i64(5, ROWS)
                .i64(6, CHUNK_BYTES)
                .i64(7, CHUNK_BYTES)
                .i64(9, 4);
        metadata.accept(out);
        chunk.accept(out.end());
        rowGroup.accept(out.end().i64(3, ROWS));
        out.end().string(6, createdBy);
        if (columnOrder != 0) {
            out.list(7, WireType.STRUCT, 1).begin().begin(columnOrder).end().end();
        }
        footer.accept(out);
        byte[] thrift = out.finish();
        return ByteBuffer.allocate(body.size() + thrift.length + 8)
                .put(body.toByteArray())
                .put(thrift)
                .put(int32(thrift.length))
                .put(body.toByteArray(), 0, 4)
                .array();
    }

    InputFile input() {
        return InputFile.of(bytes());
    }

    FileMetadata read() throws IOException {
        return Footer.read(input());
    }

    ColumnChunk readChunk() throws IOException {
        return read().rowGroups().get(0).chunks().get(0);
    }
}
