package dev.inlay.benchmarks.records;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.records.Order.Address;
import dev.inlay.benchmarks.records.Order.Customer;
import dev.inlay.benchmarks.records.Order.Item;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.jspecify.annotations.Nullable;

/**
 * parquet-avro, which cannot map Java records: they are copied to and from its generic records by position, without
 * reflection. Its columns are required wherever the data allows, which spares it levels and unions.
 */
public final class AvroRecords {
    private static final Schema MONEY = LogicalTypes.decimal(15, 2).addToSchema(Schema.createFixed("money", "", "", 8));
    private static final Schema LINE = lineSchema();
    private static final Schema ADDRESS = SchemaBuilder.record("address")
            .fields()
            .requiredString("city")
            .requiredInt("zip")
            .endRecord();
    private static final Schema CUSTOMER = SchemaBuilder.record("customer")
            .fields()
            .requiredLong("id")
            .requiredString("name")
            .name("address")
            .type()
            .optional()
            .type(ADDRESS)
            .endRecord();
    private static final Schema ITEM = SchemaBuilder.record("item")
            .fields()
            .requiredString("sku")
            .requiredInt("quantity")
            .requiredDouble("price")
            .endRecord();
    private static final Schema ORDER = record(
            "order",
            List.of(
                    new Schema.Field("id", Schema.create(Schema.Type.LONG)),
                    new Schema.Field(
                            "placed", LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG))),
                    new Schema.Field("customer", CUSTOMER),
                    new Schema.Field("items", Schema.createArray(ITEM)),
                    new Schema.Field("tags", Schema.createArray(Schema.create(Schema.Type.STRING)))));

    private AvroRecords() {}

    private static Schema lineSchema() {
        List<Schema.Field> fields = new ArrayList<>();
        for (dev.inlay.schema.Column column : Line.TABLE.schema().columns()) {
            Schema type = switch (column.type().kind()) {
                case LONG -> Schema.create(Schema.Type.LONG);
                case INT -> Schema.create(Schema.Type.INT);
                case DECIMAL -> MONEY;
                case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
                default -> Schema.create(Schema.Type.STRING);
            };
            fields.add(new Schema.Field(column.fields().get(0).name(), type));
        }
        return record("line", fields);
    }

    private static Schema record(String name, List<Schema.Field> fields) {
        return Schema.createRecord(name, null, null, false, fields);
    }

    private static ParquetConfiguration standardLists() {
        ParquetConfiguration configuration = new PlainParquetConfiguration();
        configuration.setBoolean("parquet.avro.write-old-list-structure", false);
        configuration.setBoolean("parquet.avro.add-list-element-records", false);
        return configuration;
    }

    public static Checksum read(Path file, Class<? extends Summed> type) throws IOException {
        Sink sink = new Sink();
        forEach(file, row -> sink.accept(type == Line.class ? toLine(row) : toOrder(row)));
        return sink.checksum();
    }

    public static void forEach(Path file, Consumer<GenericRecord> action) throws IOException {
        try (ParquetReader<GenericRecord> in = AvroParquetReader.<GenericRecord>builder(
                        new LocalInputFile(file), standardLists())
                .withDataModel(GenericData.get())
                .build()) {
            for (GenericRecord row = in.read(); row != null; row = in.read()) {
                action.accept(row);
            }
        }
    }

    public static void write(Path file, List<? extends Summed> records) throws IOException {
        write(file, records, AvroRecords::toGeneric);
    }

    public static <T> void write(Path file, List<T> records, Function<T, GenericRecord> toGeneric) throws IOException {
        try (ParquetWriter<GenericRecord> out = AvroParquetWriter.<GenericRecord>builder(new LocalOutputFile(file))
                .withConf(standardLists())
                .withSchema(toGeneric.apply(records.get(0)).getSchema())
                .withDataModel(GenericData.get())
                .withCompressionCodec(CompressionCodecName.ZSTD)
                .build()) {
            for (T record : records) {
                out.write(toGeneric.apply(record));
            }
        }
    }

    public static GenericRecord toGeneric(Summed record) {
        return record instanceof Line line ? fromLine(line) : fromOrder((Order) record);
    }

    private static Line toLine(GenericRecord row) {
        return new Line(
                (Long) row.get(0),
                (Long) row.get(1),
                (Long) row.get(2),
                (Integer) row.get(3),
                (BigDecimal) row.get(4),
                (BigDecimal) row.get(5),
                (BigDecimal) row.get(6),
                (BigDecimal) row.get(7),
                row.get(8).toString(),
                row.get(9).toString(),
                LocalDate.ofEpochDay((Integer) row.get(10)),
                LocalDate.ofEpochDay((Integer) row.get(11)),
                LocalDate.ofEpochDay((Integer) row.get(12)),
                row.get(13).toString(),
                row.get(14).toString(),
                row.get(15).toString());
    }

    private static Order toOrder(GenericRecord row) {
        GenericRecord customer = (GenericRecord) row.get(2);
        Address address = customer.get(2) instanceof GenericRecord stored
                ? new Address(stored.get(0).toString(), (Integer) stored.get(1))
                : null;
        List<?> storedItems = (List<?>) row.get(3);
        List<Item> items = new ArrayList<>(storedItems.size());
        for (Object stored : storedItems) {
            GenericRecord item = (GenericRecord) stored;
            items.add(new Item(item.get(0).toString(), (Integer) item.get(1), (Double) item.get(2)));
        }
        List<?> storedTags = (List<?>) row.get(4);
        List<String> tags = new ArrayList<>(storedTags.size());
        for (Object tag : storedTags) {
            tags.add(tag.toString());
        }
        long micros = (Long) row.get(1);
        return new Order(
                (Long) row.get(0),
                Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1000),
                new Customer((Long) customer.get(0), customer.get(1).toString(), address),
                items,
                tags);
    }

    private static GenericRecord fromLine(Line line) {
        return generic(
                LINE,
                line.lOrderKey(),
                line.lPartKey(),
                line.lSuppKey(),
                line.lLineNumber(),
                money(line.lQuantity()),
                money(line.lExtendedPrice()),
                money(line.lDiscount()),
                money(line.lTax()),
                line.lReturnFlag(),
                line.lLineStatus(),
                (int) line.lShipDate().toEpochDay(),
                (int) line.lCommitDate().toEpochDay(),
                (int) line.lReceiptDate().toEpochDay(),
                line.lShipInstruct(),
                line.lShipMode(),
                line.lComment());
    }

    /** Avro has no decimals in longs. */
    private static Object money(BigDecimal value) {
        long cents = value.scaleByPowerOfTen(2).longValueExact();
        return new GenericData.Fixed(
                MONEY, ByteBuffer.allocate(8).putLong(cents).array());
    }

    private static GenericRecord fromOrder(Order order) {
        Instant placed = order.placed();
        Customer customer = order.customer();
        Address address = customer.address();
        GenericRecord storedAddress = address == null ? null : generic(ADDRESS, address.city(), address.zip());
        List<GenericRecord> items = new ArrayList<>(order.items().size());
        for (Item item : order.items()) {
            items.add(generic(ITEM, item.sku(), item.quantity(), item.price()));
        }
        return generic(
                ORDER,
                order.id(),
                placed.getEpochSecond() * 1_000_000 + placed.getNano() / 1000,
                generic(CUSTOMER, customer.id(), customer.name(), storedAddress),
                items,
                order.tags());
    }

    private static GenericRecord generic(Schema schema, @Nullable Object... values) {
        GenericRecord record = new GenericData.Record(schema);
        for (int i = 0; i < values.length; i++) {
            record.put(i, values[i]);
        }
        return record;
    }
}
