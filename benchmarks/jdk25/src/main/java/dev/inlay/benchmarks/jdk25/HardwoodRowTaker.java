package dev.inlay.benchmarks.jdk25;

import dev.hardwood.HardwoodContext;
import dev.hardwood.InputFile;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowReader;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.RowTaker;
import dev.inlay.benchmarks.rows.RowSums;
import dev.inlay.schema.Layout;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;

/** A row reader of Hardwood's for each row, which skips to it and ends after it. */
public final class HardwoodRowTaker implements RowTaker.Opener {
    @Override
    public RowTaker open(Path file, Query query) throws IOException {
        Layout[] layouts = RowSums.layouts(Schema.of(query.select()));
        HardwoodContext context = HardwoodReader.context();
        ParquetFileReader reader = ParquetFileReader.open(InputFile.of(file), context);
        return new RowTaker() {
            @Override
            public Checksum take(long[] rows) {
                RowSums sums = new RowSums();
                for (long number : rows) {
                    try (RowReader row =
                            reader.buildRowReader().skip(number).head(1).build()) {
                        HardwoodRows.addAll(row, layouts, sums);
                    }
                }
                return sums.checksum();
            }

            @Override
            public void close() throws IOException {
                try (context) {
                    reader.close();
                }
            }
        };
    }
}
