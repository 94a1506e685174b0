package dev.inlay.test.fuzz;

import dev.inlay.reader.BatchReader;
import dev.inlay.reader.Scan;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.io.IOException;
import java.util.zip.CRC32C;

/** How many rows a scan gives, and a hash of every bit in them that does not depend on where batches end. */
record Digest(long rows, long hash) {
    static Digest of(Scan scan) throws IOException {
        long rows = 0;
        long hash = 0;
        try (BatchReader batches = scan.batches()) {
            for (Batch batch : batches) {
                for (int row = 0; row < batch.rowCount(); row++) {
                    for (int column = 0; column < batch.columnCount(); column++) {
                        hash = mix(hash, of(batch.column(column), row));
                    }
                }
                rows += batch.rowCount();
            }
        }
        return new Digest(rows, hash);
    }

    static long of(byte[] bytes, int start, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, start, length);
        return (long) length << 32 | crc.getValue();
    }

    /** Takes in what null slots hold too, where old bytes could show as well as anywhere. */
    private static long of(ColumnVector vector, int i) {
        long value = switch (vector.layout()) {
            case BOOLEANS -> ((BooleanVector) vector).get(i) ? 1 : 0;
            case INTS -> ((IntVector) vector).get(i);
            case LONGS -> ((LongVector) vector).get(i);
            case FLOATS -> Float.floatToRawIntBits(((FloatVector) vector).get(i));
            case DOUBLES -> Double.doubleToRawLongBits(((DoubleVector) vector).get(i));
            case BINARIES -> bytes((BinaryVector) vector, i);
            case LISTS -> elements((ListVector) vector, i);
            case MAPS -> elements(((MapVector) vector).entries(), i);
            case STRUCTS -> fields((StructVector) vector, i);
        };
        return mix(value, vector.isNull(i) ? 1 : 2);
    }

    private static long bytes(BinaryVector vector, int i) {
        return vector.length(i) == 0 ? 0 : of(vector.array(), vector.start(i), vector.length(i));
    }

    private static long elements(ListVector lists, int i) {
        long hash = 0;
        for (int element = lists.start(i); element < lists.end(i); element++) {
            hash = mix(hash, of(lists.elements(), element));
        }
        return hash;
    }

    private static long fields(StructVector struct, int i) {
        long hash = 0;
        for (ColumnVector field : struct.fields()) {
            hash = mix(hash, of(field, i));
        }
        return hash;
    }

    private static long mix(long hash, long value) {
        return Long.rotateLeft((hash + value) * 0x9E37_79B9_7F4A_7C15L, 29) + 1;
    }
}
