package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.SchemaException;
import dev.inlay.io.InputFile;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.Scan;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProjectionTest {
    private static final Schema SCHEMA = Schema.parse("""
            message m {
              required int32 "a.b";
              optional group a { required int32 b; required int32 c; }
              optional group items (LIST) { repeated group list { required group element {
                required int32 sku; required int32 price; } } }
              optional group stock (MAP) { repeated group key_value {
                required binary key (STRING); required group value { required int32 here; required int32 away; } } }
            }""");

    private static final Map<String, Object> ROW = Map.of(
            "a.b", 1,
            "a", Map.of("b", 2, "c", 3),
            "items", List.of(Map.of("sku", 4, "price", 5), Map.of("sku", 6, "price", 7)),
            "stock", Map.of("x", Map.of("here", 8, "away", 9)));

    private static Scan scan() throws IOException {
        return ParquetReader.open(InputFile.of(Tables.write(SCHEMA, 1, i -> ROW, WriteOptions.defaults())))
                .scan();
    }

    @Test
    void aDotLeadsIntoAStructUnlessItIsQuoted() throws IOException {
        assertThat(Tables.rows(scan().select("a.b"))).containsExactly(Map.of("a", Map.of("b", 2)));
        assertThat(Tables.rows(scan().select("\"a.b\""))).containsExactly(Map.of("a.b", 1));
        assertThat(Tables.rows(scan().select(ColumnPath.of("a.b")))).containsExactly(Map.of("a.b", 1));
    }

    @Test
    void fieldsInsideListsAndMapsCanBeSelected() throws IOException {
        Map<String, Object> prices = Map.of("items", List.of(Map.of("price", 5), Map.of("price", 7)));
        assertThat(Tables.rows(scan().select("items.price"))).containsExactly(prices);
        assertThat(Tables.rows(scan().select("items.list.element.price"))).containsExactly(prices);
        assertThat(Tables.rows(scan().select("stock.value.away")))
                .containsExactly(Map.of("stock", Map.of("x", Map.of("away", 9))));
    }

    @Test
    void columnsComeInTheOrderFirstNamed() throws IOException {
        assertThat(Tables.rows(scan().select("A.c", "\"a.b\"", "a.b")).get(0)).hasToString("{a={c=3, b=2}, a.b=1}");
    }

    @Test
    void aQuotedNameMatchesInExactCaseOnly() {
        assertThatThrownBy(() -> scan().select("\"ITEMS\""))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("did you mean 'items'");
    }

    @Test
    void nullSlotsAreZeroOrEmptyAndDictionaryStringsAreMadeOnce() throws IOException {
        byte[] visits = Tables.write(Tables.VISITS, 10_000, Tables::visit, WriteOptions.defaults());
        try (BatchReader batches =
                ParquetReader.open(InputFile.of(visits)).scan().batches()) {
            for (Batch batch : batches) {
                BinaryVector cities = batch.binaries("city");
                assertThat(cities.dictionary()).isNotNull();
                assertThat(cities.string(1)).isSameAs(cities.string(1));
                for (int i = 0; i < batch.rowCount(); i++) {
                    assertThat(cities.length(i) == 0).isEqualTo(cities.isNull(i));
                    assertThat(batch.doubles("score").get(i) == 0)
                            .isEqualTo(batch.doubles("score").isNull(i));
                }
            }
        }
    }
}
