package dev.inlay.record;

import dev.inlay.record.JavaShape.Slot;
import dev.inlay.vector.Bitmaps;
import dev.inlay.vector.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Nulls, for a column that is missing or has the type that is always null. It takes only the size of its vector. */
final class AbsentMapper extends ColumnMapper {
    private long[] none = {};

    AbsentMapper(Slot target, String path) {
        super(target, path);
    }

    @Override
    long[] present(ColumnVector vector, int from, int to, long @Nullable [] live) {
        if (none.length < Bitmaps.words(to)) {
            none = new long[Bitmaps.words(vector.size())];
        }
        return none;
    }

    @Override
    Object convert(ColumnVector vector, int from, int to, long @Nullable [] present) {
        return new Object[to - from];
    }
}
