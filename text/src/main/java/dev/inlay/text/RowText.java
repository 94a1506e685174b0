package dev.inlay.text;

import dev.inlay.schema.Schema;
import dev.inlay.text.print.Cells;
import dev.inlay.text.print.Syntax;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.StructVector;
import java.io.IOException;
import java.util.List;

/** Values as strings, spelled as in CSV but without quotes: for showing rows in a table. */
public final class RowText {
    private RowText() {}

    /** Takes rows as strings. */
    public interface RowSink {
        /** Takes a string for each top-level field. A null is {@code "null"}, and a nested value is its JSON. */
        void accept(List<String> row) throws IOException;
    }

    /** Passes on all rows in their order, on the calling thread. */
    public static void forEachRow(BatchSource source, RowSink sink) throws IOException {
        Schema schema = source.schema();
        Cells[] columns = new Cells[schema.fields().size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = Cells.of(schema.field(i).type(), Syntax.PLAIN, new byte[0]);
        }
        source.forEachBatch(batch -> {
            StructVector rows = StructVector.of(batch.columns(), batch.rowCount(), null);
            for (int from = 0, to; from < rows.size(); from = to) {
                to = Cells.endOfRun(rows, from);
                passOn(rows, from, to, columns, sink);
            }
        });
    }

    private static void passOn(StructVector rows, int from, int to, Cells[] columns, RowSink sink) throws IOException {
        for (int i = 0; i < columns.length; i++) {
            columns[i].render(rows.field(i), from, to);
        }
        for (int cell = 0; cell < to - from; cell++) {
            String[] row = new String[columns.length];
            for (int i = 0; i < columns.length; i++) {
                row[i] = columns[i].string(cell);
            }
            sink.accept(List.of(row));
        }
    }
}
