package dev.inlay.test.avro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.avro.AvroModel;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.record.Decimal;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AvroAppendTest {
    record Sale(
            @Decimal(precision = 9, scale = 2) BigDecimal price,
            @Decimal(precision = 18, scale = 2) BigDecimal total,
            List<String> tags) {}

    @Test
    void anAppendToIntegerDecimalsKeepsTheAvroSchema(@TempDir Path folder) throws IOException {
        Schema decimal = LogicalTypes.decimal(9, 2).addToSchema(Schema.create(Schema.Type.BYTES));
        Schema schema = SchemaBuilder.record("Sale")
                .fields()
                .name("price")
                .type(decimal)
                .noDefault()
                .name("total")
                .type(decimal)
                .noDefault()
                .name("tags")
                .type(Schema.createArray(Schema.create(Schema.Type.STRING)))
                .noDefault()
                .endRecord();
        BigDecimal price = new BigDecimal("2.50");
        GenericRecord sale = new GenericRecordBuilder(schema)
                .set("price", price)
                .set("total", price)
                .set("tags", List.of("a"))
                .build();
        AvroModel<GenericRecord> model = AvroModel.of(schema).withStandardConversions();
        Path old = folder.resolve("old.parquet");
        ParquetWriter.to(old).writeAll(Sale.class, List.of(new Sale(price, price, List.of("a"))));

        DatasetWriter.to(folder).mode(SaveMode.APPEND).writeAll(model, List.of(sale));

        try (Stream<Path> files = Files.list(folder);
                Dataset dataset = Dataset.open(folder)) {
            Path added = files.filter(file -> file.toString().endsWith(".parquet") && !file.equals(old))
                    .findAny()
                    .orElseThrow();
            String both = List.of(sale, sale).toString();
            assertThat(ParquetAvro.read(added, null)).hasToString(List.of(sale).toString());
            assertThat(dataset.scan().toList(model)).hasToString(both);
            assertThat(dataset.scan().toList(AvroModel.ofFileSchema().withStandardConversions()))
                    .hasToString(both);
        }
    }
}
