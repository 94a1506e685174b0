package dev.inlay.benchmarks.rows;

import dev.inlay.benchmarks.engines.ParquetJavaWriter;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.schema.Schema;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;

/** Feeds parquet-java's record consumer, as a {@code WriteSupport} does. */
public final class ParquetJavaRowWriter {
    private ParquetJavaRowWriter() {}

    public static void write(Schema schema, List<TextRows> batches, Path file) throws IOException {
        String[] names = Query.names(schema.fields());
        ParquetJavaWriter.defaults().write(schema, batches, file, (message, store) -> {
            RecordConsumer out = new ColumnIOFactory().getColumnIO(message).getRecordWriter(store);
            return batch -> {
                for (int row = 0; row < batch.count(); row++) {
                    write(batch, row, names, out);
                }
                out.flush();
                return batch.count();
            };
        });
    }

    private static void write(TextRows batch, int row, String[] names, RecordConsumer out) {
        out.startMessage();
        for (int i = 0; i < names.length; i++) {
            ColumnVector column = batch.columns().get(i);
            if (column.isNull(row)) {
                continue;
            }
            out.startField(names[i], i);
            if (column instanceof LongVector longs) {
                out.addLong(longs.get(row));
            } else if (column instanceof IntVector ints) {
                out.addInteger(ints.get(row));
            } else if (column instanceof DoubleVector doubles) {
                out.addDouble(doubles.get(row));
            } else {
                out.addBinary(Binary.fromString(batch.strings().get(i).get(row)));
            }
            out.endField(names[i], i);
        }
        out.endMessage();
    }
}
