package dev.inlay.test.avro;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.Utf8;

/** Random Avro schemas of every type that parquet-avro can write, and generic records of them. */
final class RandomAvro {
    private static final List<String> LEAVES = List.of(
            "'boolean'",
            "'int'",
            "'long'",
            "'float'",
            "'double'",
            "'string'",
            "'bytes'",
            "{'type':'string','avro.java.string':'String'}",
            "{'type':'enum','name':'NAME','symbols':['A','B','C']}",
            "{'type':'fixed','name':'NAME','size':3}",
            "{'type':'int','logicalType':'date'}",
            "{'type':'int','logicalType':'time-millis'}",
            "{'type':'long','logicalType':'time-micros'}",
            "{'type':'long','logicalType':'timestamp-millis'}",
            "{'type':'long','logicalType':'timestamp-nanos'}",
            "{'type':'long','logicalType':'local-timestamp-micros'}",
            "{'type':'string','logicalType':'uuid'}",
            "{'type':'fixed','name':'NAME','size':16,'logicalType':'uuid'}",
            "{'type':'fixed','name':'NAME','size':12,'logicalType':'duration'}",
            "{'type':'bytes','logicalType':'decimal','precision':9,'scale':2}",
            "{'type':'bytes','logicalType':'decimal','precision':30,'scale':0}",
            "{'type':'fixed','name':'NAME','size':4,'logicalType':'decimal','precision':9,'scale':9}",
            "{'type':'fixed','name':'NAME','size':11,'logicalType':'decimal','precision':18,'scale':3}",
            "{'type':'fixed','name':'NAME','size':16,'logicalType':'decimal','precision':38,'scale':5}");

    private final Random random;

    /** The two-level form of lists cannot hold a null element. */
    private final boolean nullElements;

    private int names;

    RandomAvro(long seed, boolean nullElements) {
        random = new Random(seed * 7919);
        this.nullElements = nullElements;
    }

    static Schema parse(String text) {
        return new Schema.Parser().parse(text.replace('\'', '"'));
    }

    Schema schema() {
        return record(3, 6);
    }

    private Schema record(int depth, int mostFields) {
        List<Schema.Field> fields = new ArrayList<>();
        for (int i = random.nextInt(mostFields); i >= 0; i--) {
            fields.add(new Schema.Field("f" + i, type(depth, true)));
        }
        return Schema.createRecord("Record" + names++, "Some doc.", "random.avro", false, fields);
    }

    private Schema type(int depth, boolean mayBeNull) {
        int dice = random.nextInt(6);
        if (dice < 3) {
            return single(depth);
        }
        Map<String, Schema> branches = new LinkedHashMap<>();
        for (int i = dice == 3 ? 3 : 1; i > 0; i--) {
            Schema branch = single(depth);
            branches.put(branch.getFullName(), branch);
        }
        List<Schema> all = new ArrayList<>(branches.values());
        if (mayBeNull && random.nextInt(4) > 0) {
            all.add(random.nextInt(all.size() + 1), Schema.create(Schema.Type.NULL));
        }
        return Schema.createUnion(all);
    }

    private Schema single(int depth) {
        return switch (depth == 0 ? -1 : random.nextInt(7)) {
            case 0 -> record(depth - 1, 3);
            case 1, 2 -> Schema.createArray(type(depth - 1, nullElements));
            case 3 -> Schema.createMap(type(depth - 1, true));
            default -> parse(LEAVES.get(random.nextInt(LEAVES.size())).replace("NAME", "random.avro.Named" + names++));
        };
    }

    List<GenericRecord> records(Schema schema, int count) throws IOException {
        return reencoded(Stream.generate(() -> (GenericRecord) value(schema))
                .limit(count)
                .toList());
    }

    /** The records with just the classes that Avro's own reader gives. Inside a map, a String equals no Utf8. */
    static List<GenericRecord> reencoded(List<GenericRecord> given) throws IOException {
        Schema schema = given.get(0).getSchema();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        GenericDatumWriter<Object> writer = new GenericDatumWriter<>(schema);
        for (GenericRecord record : given) {
            writer.write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
        }
        Decoder in = DecoderFactory.get().binaryDecoder(bytes.toByteArray(), null);
        GenericDatumReader<GenericRecord> reader = new GenericDatumReader<>(schema);
        List<GenericRecord> records = new ArrayList<>();
        while (records.size() < given.size()) {
            records.add(reader.read(null, in));
        }
        return records;
    }

    private Object value(Schema schema) {
        String logical =
                schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            BigInteger digits = new BigInteger(random.nextInt(3 * decimal.getPrecision()), random);
            BigDecimal number = new BigDecimal(random.nextBoolean() ? digits : digits.negate(), decimal.getScale());
            return Conversions.convertToRawType(number, schema, decimal, new Conversions.DecimalConversion());
        }
        return switch (schema.getType()) {
            case NULL -> null;
            case BOOLEAN -> random.nextBoolean();
            case INT -> logical.isEmpty() ? random.nextInt() : random.nextInt(1_000_000);
            case LONG -> logical.isEmpty() ? random.nextLong() : random.nextLong(86_400_000_000L);
            case FLOAT -> random.nextInt(9) == 0 ? Float.NaN : random.nextFloat();
            case DOUBLE -> random.nextInt(9) == 0 ? -0.0 : random.nextGaussian();
            case STRING -> logical.isEmpty() ? text() : new UUID(random.nextLong(), random.nextLong()).toString();
            case BYTES -> ByteBuffer.wrap(bytes(random.nextInt(5)));
            case FIXED -> new GenericData.Fixed(schema, bytes(schema.getFixedSize()));
            case ENUM ->
                new GenericData.EnumSymbol(schema, schema.getEnumSymbols().get(random.nextInt(3)));
            case UNION ->
                value(schema.getTypes().get(random.nextInt(schema.getTypes().size())));
            case ARRAY ->
                Stream.generate(() -> value(schema.getElementType()))
                        .limit(random.nextInt(4))
                        .toList();
            case MAP -> {
                Map<Utf8, Object> map = new HashMap<>();
                for (int i = random.nextInt(3); i > 0; i--) {
                    map.put(new Utf8(text()), value(schema.getValueType()));
                }
                yield map;
            }
            case RECORD -> {
                GenericRecord record = new GenericData.Record(schema);
                schema.getFields().forEach(field -> record.put(field.pos(), value(field.schema())));
                yield record;
            }
        };
    }

    private String text() {
        return List.of("", "a", "é😀", "text ").get(random.nextInt(4)).repeat(random.nextInt(9));
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
