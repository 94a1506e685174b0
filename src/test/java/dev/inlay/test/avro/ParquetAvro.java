package dev.inlay.test.avro;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;

/** parquet-avro, as the second reader and writer. */
final class ParquetAvro {
    private ParquetAvro() {}

    static Path write(Path file, List<? extends IndexedRecord> records, Map<String, String> settings)
            throws IOException {
        try (var out = AvroParquetWriter.<IndexedRecord>builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration(new HashMap<>(settings)))
                .withSchema(records.get(0).getSchema())
                .withDataModel(GenericData.get())
                .build()) {
            for (IndexedRecord record : records) {
                out.write(record);
            }
        }
        return file;
    }

    /** Reads with the default settings, and this data model unless it is null. */
    static List<GenericRecord> read(Path file, GenericData model) throws IOException {
        return read(file, model, Map.of());
    }

    static List<GenericRecord> read(Path file, GenericData model, Map<String, String> settings) throws IOException {
        var builder = AvroParquetReader.<GenericRecord>builder(
                new LocalInputFile(file), new PlainParquetConfiguration(new HashMap<>(settings)));
        List<GenericRecord> records = new ArrayList<>();
        try (var in = (model == null ? builder : builder.withDataModel(model)).build()) {
            for (GenericRecord record = in.read(); record != null; record = in.read()) {
                records.add(record);
            }
        }
        return records;
    }
}
