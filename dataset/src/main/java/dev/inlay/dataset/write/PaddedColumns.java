package dev.inlay.dataset.write;

import dev.inlay.dataset.layout.FieldPairs;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.Values;
import java.util.ArrayList;
import java.util.List;

/** Spells the integers of new rows as a dataset's folders do, so that month 1 joins {@code month=01}. */
final class PaddedColumns {
    private final Schema rows;
    private final Schema schema;

    /** The digits of each top-level column; 0 where it stays as it is. */
    private final int[] widths;

    PaddedColumns(Schema rows, OldSchema old, boolean pads) {
        this.rows = rows;
        this.schema = FieldPairs.retype(
                rows,
                old.schema(),
                (path, own, stored) -> pads && isInteger(own) && old.paddedWidth(path) > 0 ? Type.string() : own);
        this.widths = new int[rows.fields().size()];
        for (int i = 0; i < widths.length; i++) {
            widths[i] = pads && isInteger(rows.field(i).type())
                    ? old.paddedWidth(List.of(schema.field(i).name()))
                    : 0;
        }
    }

    private static boolean isInteger(Type type) {
        return type instanceof PrimitiveType primitive && primitive.isInteger();
    }

    /** In the dataset's spelling, and with text for those columns. */
    Schema schema() {
        return schema;
    }

    Batch apply(Batch batch) {
        List<ColumnVector> vectors = new ArrayList<>(batch.columns());
        for (int i = 0; i < widths.length; i++) {
            if (widths[i] > 0) {
                BatchBuilder texts = new BatchBuilder(Schema.of(schema.field(i)));
                for (int row = 0; row < batch.rowCount(); row++) {
                    Object number = Values.get(rows.field(i).type(), vectors.get(i), row);
                    texts.column(0).append(number == null ? null : pad(number.toString(), widths[i]));
                    texts.endRow();
                }
                vectors.set(i, texts.build().column(0));
            }
        }
        return Batch.of(schema, batch.rowCount(), vectors);
    }

    private static String pad(String number, int width) {
        int sign = number.startsWith("-") ? 1 : 0;
        return number.substring(0, sign) + "0".repeat(Math.max(0, width - number.length())) + number.substring(sign);
    }
}
