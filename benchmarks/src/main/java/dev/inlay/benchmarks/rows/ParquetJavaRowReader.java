package dev.inlay.benchmarks.rows;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.engines.ParquetJavaReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** parquet-java's record reader, with converters that add each value and build neither records nor lists. */
public final class ParquetJavaRowReader extends RecordMaterializer<RowSums> {
    private final RowSums sums = new RowSums();
    private final GroupConverter root;

    private ParquetJavaRowReader(MessageType schema) {
        root = new Group(schema);
    }

    public static Checksum read(Path file) throws IOException {
        try (ParquetFileReader reader = ParquetJavaReader.open(file)) {
            MessageType schema = reader.getFileMetaData().getSchema();
            MessageColumnIO io = new ColumnIOFactory(reader.getFileMetaData().getCreatedBy()).getColumnIO(schema);
            ParquetJavaRowReader converters = new ParquetJavaRowReader(schema);
            for (PageReadStore group = reader.readNextRowGroup(); group != null; group = reader.readNextRowGroup()) {
                RecordReader<RowSums> rows = io.getRecordReader(group, converters);
                for (long left = group.getRowCount(); left > 0; left--) {
                    rows.read().endRow();
                }
                group.close();
            }
            return converters.sums.checksum();
        }
    }

    @Override
    public RowSums getCurrentRecord() {
        return sums;
    }

    @Override
    public GroupConverter getRootConverter() {
        return root;
    }

    private final class Group extends GroupConverter {
        private final List<Converter> fields;

        Group(GroupType type) {
            fields = type.getFields().stream()
                    .map(field -> field.isPrimitive()
                            ? new Leaf(field.asPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY)
                            : new Group(field.asGroupType()))
                    .toList();
        }

        @Override
        public Converter getConverter(int index) {
            return fields.get(index);
        }

        @Override
        public void start() {}

        @Override
        public void end() {}
    }

    /** Makes each string of a dictionary once. */
    private final class Leaf extends PrimitiveConverter {
        private final boolean text;
        private String[] entries = {};

        Leaf(boolean text) {
            this.text = text;
        }

        @Override
        public boolean hasDictionarySupport() {
            return text;
        }

        @Override
        public void setDictionary(Dictionary dictionary) {
            entries = new String[dictionary.getMaxId() + 1];
            Arrays.setAll(entries, id -> dictionary.decodeToBinary(id).toStringUsingUTF8());
        }

        @Override
        public void addValueFromDictionary(int id) {
            sums.add(entries[id]);
        }

        @Override
        public void addBinary(Binary value) {
            sums.add(value.toStringUsingUTF8());
        }

        @Override
        public void addInt(int value) {
            sums.add(value);
        }

        @Override
        public void addLong(long value) {
            sums.add(value);
        }

        @Override
        public void addDouble(double value) {
            sums.add(value);
        }
    }
}
