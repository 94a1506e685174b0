package dev.inlay.benchmarks.cold;

import dev.inlay.benchmarks.engines.ParquetJavaReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.example.DummyRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.schema.MessageType;

/** parquet-java's column readers, each of which loads its first page when it is made. */
public final class ParquetJavaFirstRow {
    private ParquetJavaFirstRow() {}

    public static void main(String[] arguments) throws IOException {
        try (ParquetFileReader file = ParquetJavaReader.open(Path.of(arguments[0]))) {
            MessageType schema = file.getFileMetaData().getSchema();
            ColumnReadStoreImpl store = new ColumnReadStoreImpl(
                    file.readNextRowGroup(),
                    new DummyRecordConverter(schema).getRootConverter(),
                    schema,
                    file.getFileMetaData().getCreatedBy());
            List<ColumnReader> columns = new ArrayList<>();
            for (ColumnDescriptor column : schema.getColumns()) {
                columns.add(store.getColumnReader(column));
            }
            System.out.println(columns.get(1).getLong());
        }
    }
}
