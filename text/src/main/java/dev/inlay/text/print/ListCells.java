package dev.inlay.text.print;

import dev.inlay.schema.Type;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.MapVector;
import org.jspecify.annotations.Nullable;

/** Cells of lists as JSON arrays. A map is the list of its entries, so their order and repeated keys are kept. */
final class ListCells extends Cells {
    private final Cells elements;

    ListCells(Type element, byte[] prefix) {
        super(Syntax.JSON, prefix);
        this.elements = of(element, Syntax.JSON, new byte[0]);
    }

    @Override
    void fill(ColumnVector vector, long @Nullable [] validity, int from, int to) {
        ListVector lists = vector instanceof MapVector maps ? maps.entries() : (ListVector) vector;
        int[] offsets = lists.offsets();
        elements.render(lists.elements(), offsets[from], offsets[to]);
        text.size = 0;
        for (int slot = from; slot < to; slot++) {
            if (open(slot - from, validity, slot)) {
                text.add('[');
                for (int element = offsets[slot]; element < offsets[slot + 1]; element++) {
                    if (element > offsets[slot]) {
                        text.add(',');
                    }
                    elements.appendTo(text, element - offsets[from]);
                }
                text.add(']');
            }
            ends[slot - from] = text.size;
        }
    }
}
