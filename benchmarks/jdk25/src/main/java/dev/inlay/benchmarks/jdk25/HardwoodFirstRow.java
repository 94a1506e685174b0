package dev.inlay.benchmarks.jdk25;

import dev.hardwood.InputFile;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnProjection;
import java.io.IOException;
import java.nio.file.Path;

/** Prints one value of Hardwood's first batch of lineitem. */
public final class HardwoodFirstRow {
    private HardwoodFirstRow() {}

    public static void main(String[] arguments) throws IOException {
        try (ParquetFileReader file = ParquetFileReader.open(InputFile.of(Path.of(arguments[0])));
                ColumnReaders columns = file.columnReaders(ColumnProjection.all())) {
            columns.nextBatch();
            System.out.println(columns.getColumnReader(1).getLongs()[0]);
        }
    }
}
