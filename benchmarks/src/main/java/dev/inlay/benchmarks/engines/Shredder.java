package dev.inlay.benchmarks.engines;

import dev.inlay.schema.Field;
import dev.inlay.schema.Layout;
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
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;

/** Hands the values of one field, with their levels, to parquet-java's column writers. */
final class Shredder {
    private final boolean nullable;
    /** The definition level at which the field is not null. */
    private final int defined;
    /** The repetition level of a list's or a map's entries after the first. */
    private final int repeated;

    private final Shredder[] children;
    private final ColumnWriter[] leaves;

    private Shredder(Field field, Iterator<ColumnWriter> writers, int definition, int repetition) {
        Layout layout = field.type().layout();
        int entries = layout == Layout.LISTS || layout == Layout.MAPS ? 1 : 0;
        nullable = field.nullable();
        defined = definition + (nullable ? 1 : 0);
        repeated = repetition + entries;
        children = of(field.type().children(), writers, defined + entries, repeated);
        leaves = children.length == 0
                ? new ColumnWriter[] {writers.next()}
                : Stream.of(children).flatMap(child -> Stream.of(child.leaves)).toArray(ColumnWriter[]::new);
    }

    /** Takes a writer for each leaf of the fields, whose parent is present at the given levels. */
    static Shredder[] of(List<Field> fields, Iterator<ColumnWriter> writers, int definition, int repetition) {
        Shredder[] shredders = new Shredder[fields.size()];
        for (int i = 0; i < shredders.length; i++) {
            shredders[i] = new Shredder(fields.get(i), writers, definition, repetition);
        }
        return shredders;
    }

    void write(ColumnVector column, int slot, int repetition) {
        if (nullable && column.isNull(slot)) {
            writeNothing(repetition, defined - 1);
        } else if (column instanceof LongVector longs) {
            leaves[0].write(longs.array()[slot], repetition, defined);
        } else if (column instanceof IntVector ints) {
            leaves[0].write(ints.array()[slot], repetition, defined);
        } else if (column instanceof DoubleVector doubles) {
            leaves[0].write(doubles.array()[slot], repetition, defined);
        } else if (column instanceof BinaryVector bytes) {
            Binary value = Binary.fromConstantByteArray(bytes.array(), bytes.start(slot), bytes.length(slot));
            leaves[0].write(value, repetition, defined);
        } else if (column instanceof FloatVector floats) {
            leaves[0].write(floats.array()[slot], repetition, defined);
        } else if (column instanceof BooleanVector booleans) {
            leaves[0].write(booleans.array()[slot], repetition, defined);
        } else if (column instanceof StructVector struct) {
            for (int i = 0; i < children.length; i++) {
                children[i].write(struct.field(i), slot, repetition);
            }
        } else if (column instanceof ListVector lists) {
            writeEntries(0, lists.elements(), lists.start(slot), lists.end(slot), repetition);
        } else {
            MapVector maps = (MapVector) column;
            writeEntries(0, maps.keys(), maps.start(slot), maps.end(slot), repetition);
            writeEntries(1, maps.values(), maps.start(slot), maps.end(slot), repetition);
        }
    }

    private void writeEntries(int child, ColumnVector entries, int from, int to, int repetition) {
        if (from == to) {
            children[child].writeNothing(repetition, defined);
        }
        for (int i = from; i < to; i++) {
            children[child].write(entries, i, i == from ? repetition : repeated);
        }
    }

    private void writeNothing(int repetition, int definition) {
        for (ColumnWriter leaf : leaves) {
            leaf.writeNull(repetition, definition);
        }
    }
}
