package dev.inlay.test.interop;

import static dev.inlay.test.interop.Choices.pick;
import static dev.inlay.test.interop.Choices.size;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Layout;
import dev.inlay.schema.ListType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.vector.Float16;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Tables read and written by parquet-java. */
final class ParquetJava {
    /** Shared, since each new one parses Hadoop's defaults. */
    private static final ParquetConfiguration CONFIGURATION = new HadoopParquetConfiguration(new Configuration(false));

    private ParquetJava() {}

    static ParquetReader.Builder<Group> reader(Path file) {
        return new ParquetReader.Builder<Group>(new LocalInputFile(file), CONFIGURATION) {
            @Override
            protected ReadSupport<Group> getReadSupport() {
                return new GroupReadSupport();
            }
        }.usePageChecksumVerification();
    }

    static ParquetFileReader open(Path file, FilterCompat.Filter filter) throws IOException {
        return ParquetFileReader.open(
                new LocalInputFile(file),
                ParquetReadOptions.builder(CONFIGURATION)
                        .withRecordFilter(filter)
                        .build());
    }

    static List<Object> read(ParquetReader.Builder<Group> builder, Schema schema) throws IOException {
        List<Object> rows = new ArrayList<>();
        try (ParquetReader<Group> reader = builder.build()) {
            for (Group row = reader.read(); row != null; row = reader.read()) {
                rows.add(fields(schema.fields(), row));
            }
        }
        return rows;
    }

    static MessageType messageType(Schema schema) {
        return MessageTypeParser.parseMessageType(schema.toString());
    }

    static ExampleParquetWriter.Builder writer(Path file) {
        return ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(CONFIGURATION)
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE);
    }

    static ExampleParquetWriter.Builder randomWriter(Random random, Path file, int rows) {
        int smallest = 1 + rows / 300;
        return writer(file)
                .withWriterVersion(pick(random, List.of(WriterVersion.values())))
                .withCompressionCodec(CompressionCodecName.valueOf(
                        pick(random, RandomWrite.COMPRESSIONS).codec().name()))
                .withDictionaryEncoding(random.nextInt(3) > 0)
                .withDictionaryPageSize(pick(random, List.of(1 << 20, 64 + size(random, 4 * rows))))
                .withByteStreamSplitEncoding(random.nextBoolean())
                .withBloomFilterEnabled(random.nextBoolean())
                .withMaxBloomFilterBytes(1024)
                .withRowGroupRowCountLimit(1 + rows / pick(random, List.of(1, 1, 3)))
                .withMinRowCountForPageSizeCheck(1)
                .withPageRowCountLimit(pick(random, List.of(20_000, smallest * size(random, 100))))
                .withPageSize(pick(random, List.of(1 << 20, 64 + smallest * size(random, 2000))));
    }

    static void write(ExampleParquetWriter.Builder builder, Table table) throws IOException {
        MessageType type = messageType(table.schema());
        try (ParquetWriter<Group> writer = builder.withType(type).build()) {
            for (Object row : table.rows()) {
                Group group = new SimpleGroup(type);
                addFields(table.schema().fields(), row, group);
                writer.write(group);
            }
        }
    }

    /** The file as writers without page indexes leave it. */
    static byte[] withoutPageIndexes(byte[] file) throws IOException {
        return editFooter(
                file,
                footer -> footer.getRow_groups().stream()
                        .flatMap(group -> group.getColumns().stream())
                        .forEach(chunk -> {
                            chunk.unsetColumn_index_offset();
                            chunk.unsetColumn_index_length();
                            chunk.unsetOffset_index_offset();
                            chunk.unsetOffset_index_length();
                        }));
    }

    /** The file without the logical type UNKNOWN that parquet-java gives intervals, which DuckDB takes for all null. */
    static byte[] withPlainIntervals(byte[] file) throws IOException {
        return editFooter(
                file,
                footer -> footer.getSchema().stream()
                        .filter(element -> element.getConverted_type() == ConvertedType.INTERVAL)
                        .forEach(element -> element.unsetLogicalType()));
    }

    private static byte[] editFooter(byte[] file, Consumer<FileMetaData> edit) throws IOException {
        int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
        int start = file.length - 8 - length;
        FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(file, start, length));
        edit.accept(footer);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(file, 0, start);
        Util.writeFileMetaData(footer, out);
        out.write(ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(out.size() - start)
                .put(file, 0, 4)
                .array());
        return out.toByteArray();
    }

    /** A value as its physical type holds it. */
    static Object stored(PrimitiveType type, Object value) {
        return switch (type.physical()) {
            case BOOLEAN, INT64 -> value;
            case INT32 -> ((Long) value).intValue();
            case FLOAT -> Float.intBitsToFloat(((Long) value).intValue());
            case DOUBLE -> Double.longBitsToDouble((Long) value);
            default -> Binary.fromConstantByteArray(storedBytes(type, value));
        };
    }

    private static byte[] storedBytes(PrimitiveType type, Object value) {
        if (type.kind() == Kind.FLOAT16) {
            int half = Float16.toBits(Float.intBitsToFloat(((Long) value).intValue()));
            return new byte[] {(byte) half, (byte) (half >> 8)};
        } else if (value instanceof String bytes) {
            return bytes.getBytes(ISO_8859_1);
        }
        byte[] fewest = new BigInteger(value.toString()).toByteArray();
        byte[] extended = new byte[Math.max(type.length(), fewest.length)];
        Arrays.fill(extended, (byte) (fewest[0] >> 7));
        System.arraycopy(fewest, 0, extended, extended.length - fewest.length, fewest.length);
        return extended;
    }

    private static void addFields(List<Field> fields, Object values, Group group) {
        for (int i = 0; i < fields.size(); i++) {
            Type type = fields.get(i).type();
            Object value = ((List<?>) values).get(i);
            if (value == null) {
                continue;
            }
            if (type instanceof PrimitiveType primitive) {
                Object stored = stored(primitive, value);
                switch (primitive.physical()) {
                    case BOOLEAN -> group.add(i, (Boolean) stored);
                    case INT32 -> group.add(i, (int) (Integer) stored);
                    case INT64 -> group.add(i, (long) (Long) stored);
                    case FLOAT -> group.add(i, (float) (Float) stored);
                    case DOUBLE -> group.add(i, (double) (Double) stored);
                    default -> group.add(i, (Binary) stored);
                }
            } else if (type instanceof StructType) {
                addFields(type.children(), value, group.addGroup(i));
            } else {
                Group entries = group.addGroup(i);
                for (Object entry : (List<?>) value) {
                    addFields(
                            type.children(),
                            type instanceof ListType ? Collections.singletonList(entry) : entry,
                            entries.addGroup(0));
                }
            }
        }
    }

    private static List<Object> fields(List<Field> fields, Group group) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> group.getFieldRepetitionCount(i) == 0
                        ? null
                        : value(fields.get(i).type(), group, i))
                .toList();
    }

    private static Object value(Type type, Group parent, int field) {
        if (type instanceof PrimitiveType primitive) {
            return switch (primitive.physical()) {
                case BOOLEAN -> parent.getBoolean(field, 0);
                case INT32 -> (long) parent.getInteger(field, 0);
                case INT64 -> parent.getLong(field, 0);
                case FLOAT -> (long) Float.floatToRawIntBits(parent.getFloat(field, 0));
                case DOUBLE -> Double.doubleToRawLongBits(parent.getDouble(field, 0));
                default -> fromBytes(primitive, parent.getBinary(field, 0).getBytes());
            };
        }
        Group group = parent.getGroup(field, 0);
        if (type instanceof StructType) {
            return fields(type.children(), group);
        }
        return IntStream.range(0, group.getFieldRepetitionCount(0))
                .mapToObj(i -> fields(type.children(), group.getGroup(0, i)))
                .map(entry -> type instanceof ListType ? entry.get(0) : entry)
                .toList();
    }

    private static Object fromBytes(PrimitiveType type, byte[] bytes) {
        return switch (type.kind()) {
            case FLOAT16 -> (long) Float.floatToRawIntBits(Float16.toFloat((bytes[0] & 0xFF) | (bytes[1] & 0xFF) << 8));
            case DECIMAL ->
                type.layout() == Layout.LONGS ? (Object) new BigInteger(bytes).longValueExact() : new BigInteger(bytes);
            default -> Table.bytes(bytes);
        };
    }
}
