package dev.inlay.cli.format;

import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.StructVector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Prints rows as a {@link Table}. */
final class TablePrinter {
    private final Cells[] columns;
    private final Table table;

    TablePrinter(Schema schema, OutputStream out) {
        List<Table.Heading> headings = new ArrayList<>();
        columns = new Cells[schema.fields().size()];
        for (int i = 0; i < columns.length; i++) {
            Field field = schema.field(i);
            headings.add(new Table.Heading(field.name(), isNumeric(field.type())));
            columns[i] = Cells.of(field.type(), Syntax.PLAIN, new byte[0]);
        }
        table = new Table(headings, out);
    }

    private static boolean isNumeric(Type type) {
        return type instanceof PrimitiveType primitive
                && switch (primitive.kind()) {
                    case INT, UNSIGNED_INT, LONG, UNSIGNED_LONG, FLOAT16, FLOAT, DOUBLE, DECIMAL -> true;
                    default -> false;
                };
    }

    void print(Batches batches) throws IOException {
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
            StructVector rows = StructVector.of(batch.columns(), batch.rowCount(), null);
            for (int from = 0, to; from < rows.size(); from = to) {
                to = Slices.end(rows, from);
                add(rows, from, to);
            }
        }
        table.flush();
    }

    private void add(StructVector rows, int from, int to) throws IOException {
        for (int i = 0; i < columns.length; i++) {
            columns[i].render(rows.field(i), from, to);
        }
        String[] row = new String[columns.length];
        for (int cell = 0; cell < to - from; cell++) {
            for (int i = 0; i < columns.length; i++) {
                row[i] = columns[i].string(cell);
            }
            table.add(row);
        }
    }
}
