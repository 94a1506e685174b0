package dev.inlay.writer.sort;

import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import java.util.List;

/** How much memory a copy of some rows takes, without dictionaries. */
public final class Footprint {
    /** A vector's object and the headers of its arrays. */
    private static final int OVERHEAD = 64;

    private Footprint() {}

    /** How many of the batch's rows make about {@code bytes}: at least one. */
    public static int rowsIn(Batch batch, long bytes) {
        return (int) Math.max(1, Math.min(batch.rowCount(), (double) bytes * batch.rowCount() / of(batch)));
    }

    public static long of(Batch batch) {
        return of(batch.columns());
    }

    private static long of(List<ColumnVector> vectors) {
        long sum = 0;
        for (ColumnVector vector : vectors) {
            sum += of(vector);
        }
        return sum;
    }

    static long of(ColumnVector vector) {
        long size = vector.size();
        long values = switch (vector.layout()) {
            case BOOLEANS -> size;
            case INTS, FLOATS -> 4 * size;
            case LONGS, DOUBLES -> 8 * size;
            case BINARIES -> 8 * size + bytesOf((BinaryVector) vector);
            case LISTS -> 4 * size + of(((ListVector) vector).elements());
            case MAPS -> of(((MapVector) vector).entries());
            case STRUCTS -> of(((StructVector) vector).fields());
        };
        return OVERHEAD + values + (vector.validity() == null ? 0 : size / 8);
    }

    private static long bytesOf(BinaryVector vector) {
        long sum = 0;
        int size = vector.size();
        int[] lengths = vector.lengths();
        int[] ids = vector.ids();
        if (vector.validity() == null && ids == null) {
            for (int i = 0; i < size; i++) {
                sum += lengths[i];
            }
        } else if (vector.validity() == null && ids != null) {
            for (int i = 0; i < size; i++) {
                sum += lengths[ids[i]];
            }
        } else {
            for (int i = 0; i < size; i++) {
                sum += vector.isNull(i) ? 0 : vector.length(i);
            }
        }
        return sum;
    }
}
