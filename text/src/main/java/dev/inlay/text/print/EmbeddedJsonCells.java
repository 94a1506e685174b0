package dev.inlay.text.print;

import dev.inlay.schema.Type;
import dev.inlay.vector.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Cells of nested values in a flat format: their JSON, as text. */
final class EmbeddedJsonCells extends Cells {
    private final Cells json;

    EmbeddedJsonCells(Type type, Syntax syntax, byte[] prefix) {
        super(syntax, prefix);
        this.json = of(type, Syntax.JSON, new byte[0]);
    }

    @Override
    void fill(ColumnVector vector, long @Nullable [] validity, int from, int to) {
        json.render(vector, from, to);
        text.size = 0;
        for (int cell = 0; cell < to - from; cell++) {
            if (open(cell, validity, from + cell)) {
                syntax.writeText(json.text.array, json.starts[cell], json.ends[cell], text);
            }
            ends[cell] = text.size;
        }
    }
}
