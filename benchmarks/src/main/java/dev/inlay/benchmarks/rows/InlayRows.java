package dev.inlay.benchmarks.rows;

import static java.util.Objects.requireNonNull;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.RowCursor;
import dev.inlay.schema.Layout;
import dev.inlay.schema.Schema;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Inlay's row cursor and row writer, by position. */
public final class InlayRows {
    private InlayRows() {}

    public static Checksum read(Path file, Schema schema) throws IOException {
        Layout[] layouts = RowSums.layouts(schema);
        RowSums sums = new RowSums();
        try (ParquetReader reader = ParquetReader.open(file);
                RowCursor row = reader.scan().rows()) {
            while (row.next()) {
                add(row, layouts, sums);
            }
        }
        return sums.checksum();
    }

    private static void add(RowCursor row, Layout[] layouts, RowSums sums) {
        for (int i = 0; i < layouts.length; i++) {
            if (row.isNull(i)) {
                continue;
            }
            switch (layouts[i]) {
                case INTS -> sums.add(row.getInt(i));
                case LONGS -> sums.add(row.getLong(i));
                case DOUBLES -> sums.add(row.getDouble(i));
                case LISTS -> requireNonNull(row.getList(i)).forEach(sums::addObject);
                case MAPS ->
                    requireNonNull(row.getMap(i)).forEach((key, value) -> {
                        sums.addObject(key);
                        sums.addObject(value);
                    });
                default -> sums.add(requireNonNull(row.getString(i)));
            }
        }
        sums.endRow();
    }

    public static void write(Schema schema, List<TextRows> batches, Path file) throws IOException {
        try (RowWriter out = ParquetWriter.to(file).rows(schema)) {
            for (TextRows batch : batches) {
                for (int row = 0; row < batch.count(); row++) {
                    write(batch, row, out);
                }
            }
            out.commit();
        }
    }

    private static void write(TextRows batch, int row, RowWriter out) throws IOException {
        for (int i = 0; i < batch.columns().size(); i++) {
            ColumnVector column = batch.columns().get(i);
            if (column.isNull(row)) {
                out.setNull(i);
            } else if (column instanceof LongVector longs) {
                out.setLong(i, longs.get(row));
            } else if (column instanceof IntVector ints) {
                out.setInt(i, ints.get(row));
            } else if (column instanceof DoubleVector doubles) {
                out.setDouble(i, doubles.get(row));
            } else {
                out.setString(i, batch.strings().get(i).get(row));
            }
        }
        out.endRow();
    }
}
