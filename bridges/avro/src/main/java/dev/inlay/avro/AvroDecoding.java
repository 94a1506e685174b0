package dev.inlay.avro;

import static dev.inlay.avro.DatumAppender.appendBytes;

import dev.inlay.schema.Layout;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.VectorBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.jspecify.annotations.Nullable;

/** Takes values from Avro's decoder into vectors, with no object between. It belongs to one thread. */
final class AvroDecoding {
    private final AvroColumn rows;
    private byte[] fixed = {};
    private @Nullable ByteBuffer bytes;

    /** @param rows the mapping of a record */
    AvroDecoding(AvroColumn rows) {
        this.rows = rows;
    }

    void readRow(Decoder in, BatchBuilder out) throws IOException {
        for (int i = 0; i < rows.children.length; i++) {
            if (rows.positions[i] >= 0) {
                read(rows.children[i], in, out.column(rows.positions[i]));
            }
        }
        out.endRow();
    }

    private void read(AvroColumn column, Decoder in, VectorBuilder out) throws IOException {
        Schema avro = column.avro;
        switch (avro.getType()) {
            case NULL -> out.appendNull();
            case BOOLEAN -> out.appendBoolean(in.readBoolean());
            case INT -> out.appendStored(in.readInt());
            case LONG -> out.appendStored(in.readLong());
            case FLOAT -> out.appendFloat(in.readFloat());
            case DOUBLE -> out.appendDouble(in.readDouble());
            case ENUM -> out.appendString(avro.getEnumSymbols().get(in.readEnum()));
            case STRING -> appendBytes(readBytes(in), false, out);
            case BYTES -> {
                if (avro.getLogicalType() instanceof LogicalTypes.BigDecimal type) {
                    out.appendString(new Conversions.BigDecimalConversion()
                            .fromBytes(readBytes(in), avro, type)
                            .toString());
                } else {
                    appendBytes(readBytes(in), column.field.type().layout() == Layout.LONGS, out);
                }
            }
            case FIXED -> {
                fixed = fixed.length == avro.getFixedSize() ? fixed : new byte[avro.getFixedSize()];
                in.readFixed(fixed);
                appendBytes(ByteBuffer.wrap(fixed), column.field.type().layout() == Layout.LONGS, out);
            }
            case UNION -> {
                int branch = in.readIndex();
                if (column.hasMembers && column.positions[branch] >= 0) {
                    read(column.children[branch], in, out.child(column.positions[branch]));
                    out.endValue();
                } else {
                    read(column.children[branch], in, out);
                }
            }
            case RECORD -> {
                for (int i = 0; i < column.children.length; i++) {
                    if (column.positions[i] >= 0) {
                        read(column.children[i], in, out.child(column.positions[i]));
                    }
                }
                out.endValue();
            }
            case ARRAY -> {
                for (long left = in.readArrayStart(); left > 0; left = left > 1 ? left - 1 : in.arrayNext()) {
                    read(column.children[0], in, out.child(0));
                }
                out.endValue();
            }
            case MAP -> {
                for (long left = in.readMapStart(); left > 0; left = left > 1 ? left - 1 : in.mapNext()) {
                    appendBytes(readBytes(in), false, out.child(0));
                    read(column.children[0], in, out.child(1));
                }
                out.endValue();
            }
        }
    }

    private ByteBuffer readBytes(Decoder in) throws IOException {
        bytes = in.readBytes(bytes);
        return bytes;
    }
}
