package dev.inlay.test.interop;

import static org.apache.arrow.vector.types.TimeUnit.MICROSECOND;
import static org.apache.arrow.vector.types.TimeUnit.MILLISECOND;
import static org.apache.arrow.vector.types.TimeUnit.NANOSECOND;
import static org.apache.arrow.vector.types.TimeUnit.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.dataset.rewrite.FooterMerge;
import dev.inlay.dataset.rewrite.FooterSummary;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.Values;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;

/** Arrow Java writes and reads the Arrow schemas here, and DuckDB reads the JSON. */
class FooterMergeTest {
    private static final String ARROW = "ARROW:schema";
    private static final Schema NUMBERS = schema("optional int64 n;");
    private static final Schema SHAPES = schema("optional binary g; optional group box { optional double xmin; }");
    private static final String UTM = "{\"name\": \"UTM\", \"id\": {\"authority\": \"EPSG\", \"code\": 32633}}";

    private static Schema schema(String fields) {
        return Schema.parse("message m {" + fields + "}");
    }

    private static Field field(String name, ArrowType type, Field... children) {
        return new Field(name, FieldType.nullable(type), List.of(children));
    }

    private static String arrow(Map<String, String> metadata, Field... fields) {
        return Base64.getEncoder()
                .encodeToString(
                        new org.apache.arrow.vector.types.pojo.Schema(List.of(fields), metadata).serializeAsMessage());
    }

    private static FooterSummary arrowFile(String name, Schema schema, Field... fields) {
        return new FooterSummary(name, schema, Map.of(ARROW, arrow(Map.of(), fields)), 1);
    }

    private static org.apache.arrow.vector.types.pojo.Schema arrowOf(Map<String, String> keyValues) throws IOException {
        return MessageSerializer.deserializeSchema(new ReadChannel(
                Channels.newChannel(new ByteArrayInputStream(Base64.getDecoder().decode(keyValues.get(ARROW))))));
    }

    private static FooterMerge merge(FooterSummary... files) {
        return FooterMerge.of(List.of(files), files[0].schema(), false);
    }

    private static String json(String document, String path) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement query = duck.prepareStatement("SELECT json_extract(?, ?)::VARCHAR")) {
            query.setString(1, document);
            query.setString(2, path);
            try (ResultSet result = query.executeQuery()) {
                result.next();
                return result.getString(1);
            }
        }
    }

    /** The merged rows, given one batch for each file. */
    private static List<String> rows(FooterMerge merge, Schema read, List<?>... files) {
        UnaryOperator<Batch> pass = merge.rows();
        List<String> rows = new ArrayList<>();
        for (List<?> values : files) {
            BatchBuilder given = new BatchBuilder(read);
            values.forEach(value -> given.appendRow(Map.of(read.field(0).name(), value)));
            Batch batch = pass.apply(given.build());
            IntStream.range(0, batch.rowCount())
                    .forEach(i -> rows.add(Values.row(batch, i).values().toString()));
        }
        return rows;
    }

    @Test
    void arrowFieldsSurviveWhileOthersLeaveChangeAndArrive() throws IOException {
        String kept = "optional int64 wait; optional binary big (STRING); optional int64 month;"
                + " optional group pair (LIST) { repeated group list { optional int64 element; } }";
        Schema before = schema(kept + "optional int96 at; optional int64 n; optional binary k (STRING);");
        List<Field> same = List.of(
                field("wait", new ArrowType.Duration(MICROSECOND)),
                new Field("big", new FieldType(true, new ArrowType.LargeUtf8(), null, Map.of("doc", "é")), null),
                period("month", "M"),
                field("pair", new ArrowType.FixedSizeList(2), field("element", new ArrowType.Int(64, true))));
        Field[] all = Stream.concat(
                        same.stream(),
                        Stream.of(
                                field("at", new ArrowType.Timestamp(NANOSECOND, "Europe/Rome")),
                                field("n", new ArrowType.Int(64, true)),
                                field("k", new ArrowType.Utf8())))
                .toArray(Field[]::new);

        List<Field> after = arrowOf(
                        merge(arrowFile("a", before, all))
                                .keyValues(
                                        schema(
                                                kept
                                                        + "optional int64 at (TIMESTAMP(MICROS,true)); optional binary n (STRING); optional boolean ok;")))
                .getFields();

        assertThat(after.subList(0, 4)).isEqualTo(same);
        assertThat(after.subList(4, after.size()))
                .containsExactly(
                        field("at", new ArrowType.Timestamp(MICROSECOND, "Europe/Rome")),
                        field("n", new ArrowType.Utf8()),
                        field("ok", new ArrowType.Bool()));
    }

    private static Field period(String name, String frequency) {
        Map<String, String> extension = Map.of(
                "ARROW:extension:name",
                "pandas.period",
                "ARROW:extension:metadata",
                "{\"freq\": \"" + frequency + "\"}");
        return new Field(name, new FieldType(true, new ArrowType.Int(64, true), null, extension), null);
    }

    @Test
    void numbersThatMeanDifferentThingsAreRefused() {
        FooterSummary months = arrowFile("one", NUMBERS, period("n", "M"));
        for (Field other : List.of(period("n", "D"), field("n", new ArrowType.Duration(SECOND)))) {
            assertThatThrownBy(() -> merge(months, arrowFile("two", NUMBERS, other)))
                    .isInstanceOf(SchemaException.class)
                    .hasMessageContainingAll("'n'", "in one", "in two");
        }
    }

    @Test
    void nestedDurationsTakeTheFinestUnitExactly() throws IOException {
        Schema lists = schema("optional group n (LIST) { repeated group list { optional int64 element; } }");
        FooterSummary seconds =
                arrowFile("a", lists, field("n", new ArrowType.List(), field("item", new ArrowType.Duration(SECOND))));
        FooterSummary millis = arrowFile(
                "b", lists, field("n", new ArrowType.List(), field("item", new ArrowType.Duration(MILLISECOND))));
        FooterMerge merge = merge(seconds, millis);

        assertThat(rows(merge, lists, List.of(Arrays.asList(-5, null)), List.of(List.of(5001))))
                .containsExactly("[[-5000, null]]", "[[5001]]");
        assertThat(arrowOf(merge.keyValues(lists))
                        .findField("n")
                        .getChildren()
                        .get(0)
                        .getType())
                .isEqualTo(new ArrowType.Duration(MILLISECOND));
        assertThatThrownBy(() -> rows(merge, lists, List.of(List.of(Long.MAX_VALUE / 999))))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("in a", "of b");
        assertThatThrownBy(() -> FooterMerge.checkSameUnits(List.of(seconds, millis), lists))
                .hasMessageContainingAll("in a", "in b");
    }

    @Test
    void claimsThatMergedRowsCouldBreakAreWeakened() throws IOException {
        Schema schema = schema(
                "optional binary c (STRING); optional group v (LIST) { repeated group list { optional int64 element; } }");
        Field ordered = new Field(
                "c",
                new FieldType(true, new ArrowType.Utf8(), new DictionaryEncoding(0, true, new ArrowType.Int(8, true))),
                null);
        FooterSummary described = arrowFile(
                "a",
                schema,
                ordered,
                field("v", new ArrowType.FixedSizeList(2), field("item", new ArrowType.Int(64, true))));
        FooterMerge merge = merge(described, new FooterSummary("b", schema, Map.of(), 1));

        var merged = arrowOf(merge.keyValues(schema));
        assertThat(merged.findField("c").getDictionary())
                .isEqualTo(new DictionaryEncoding(0, false, new ArrowType.Int(32, true)));
        assertThat(merged.findField("v").getType()).isEqualTo(new ArrowType.List());
        assertThat(merge.notes()).singleElement().asString().contains("'c'", "order");
    }

    private static FooterSummary frame(String name, String index, long start, long stop, long step, long rows) {
        String pandas = "{\"index_columns\": [{\"kind\": \"range\", \"name\": " + index + ", \"start\": " + start
                + ", \"stop\": " + stop + ", \"step\": " + step
                + "}], \"columns\": [{\"name\": \"n\", \"field_name\": \"n\", \"pandas_type\": \"int64\", \"numpy_type\": \"Int64\", \"metadata\": null}]}";
        String inner = arrow(Map.of("pandas", pandas), field("n", new ArrowType.Int(64, true)));
        return new FooterSummary(name, NUMBERS, Map.of("pandas", pandas, ARROW, inner), rows);
    }

    @Test
    void aRangeThatCarriesInformationBecomesAColumnInBothCopiesOfTheMetadata() throws Exception {
        FooterMerge merge = merge(
                frame("a", "\"id\"", 10, 5, -3, 2), frame("b", "\"id\"", 0, 0, 1, 0), frame("c", "\"id\"", 0, 1, 1, 1));

        assertThat(rows(merge, NUMBERS, List.of(1, 2), List.of(3))).containsExactly("[1, 10]", "[2, 7]", "[3, 0]");
        Map<String, String> keyValues = merge.keyValues(merge.schema());
        assertThat(json(keyValues.get("pandas"), "$.index_columns")).isEqualTo("[\"id\"]");
        assertThat(json(keyValues.get("pandas"), "$.columns[0].numpy_type")).isEqualTo("\"Int64\"");
        assertThat(arrowOf(keyValues).getCustomMetadata()).isEqualTo(Map.of("pandas", keyValues.get("pandas")));
        assertThat(arrowOf(keyValues).getFields()).extracting(Field::getName).containsExactly("n", "id");
    }

    @Test
    void defaultAndStaleRangesAddNoColumnAndRangesInPlaceJoin() throws Exception {
        FooterMerge plain =
                merge(frame("a", "null", 0, 2, 1, 2), frame("b", "null", 0, 3, 1, 3), frame("c", "null", 50, 90, 1, 3));
        assertThat(plain.schema()).isEqualTo(NUMBERS);
        assertThat(json(plain.keyValues(NUMBERS).get("pandas"), "$.index_columns"))
                .isEqualTo("[]");

        FooterMerge joined =
                FooterMerge.of(List.of(frame("a", "null", 5, 7, 1, 2), frame("b", "null", 7, 10, 1, 3)), NUMBERS, true);
        assertThat(joined.changesRows()).isFalse();
        assertThat(json(joined.keyValues(NUMBERS).get("pandas"), "$.index_columns[0]"))
                .contains("\"start\":5,\"stop\":10");
    }

    @Test
    void aRangeThatAllPiecesOfATableRepeatRunsThroughThem() {
        FooterMerge merge = merge(frame("a", "null", 5, 8, 1, 2), frame("b", "null", 5, 8, 1, 1));
        assertThat(rows(merge, NUMBERS, List.of(1, 2), List.of(3))).containsExactly("[1, 5]", "[2, 6]", "[3, 7]");
    }

    @Test
    void aDefaultRangeFillsTheIndexColumnOfOtherFiles() {
        Schema indexed = schema("optional int64 n; optional int64 __index_level_0__;");
        FooterSummary stored = new FooterSummary(
                "b", indexed, Map.of("pandas", "{\"index_columns\": [\"__index_level_0__\"], \"columns\": []}"), 1);
        FooterMerge merge = FooterMerge.of(List.of(frame("a", "null", 0, 2, 1, 2), stored), indexed, false);
        assertThat(rows(merge, indexed, List.of(8, 9))).containsExactly("[8, 0]", "[9, 1]");
    }

    private static FooterSummary shapes(String name, String members) {
        String geo = "{\"version\": \"1.1.0\", \"primary_column\": \"g\", \"columns\": {\"g\": {\"encoding\": \"WKB\","
                + " \"covering\": {\"bbox\": {\"xmin\": [\"box\", \"xmin\"]}}, " + members + "}}}";
        return new FooterSummary(name, SHAPES, Map.of("geo", geo), 1);
    }

    @Test
    void geoKeepsItsCrsAndUnitesBoxesAndTypes() throws Exception {
        FooterSummary points =
                shapes("a", "\"crs\": " + UTM + ", \"geometry_types\": [\"Point\"], \"bbox\": [1.5, 2, 3, 4]");
        FooterSummary lines = shapes(
                "b",
                "\"crs\": " + UTM.replace("UTM", "utm 33")
                        + ", \"geometry_types\": [\"LineString Z\"], \"bbox\": [2, -1, 0, 9, 3, 7]");
        FooterMerge merge = merge(points, lines);

        String geo = merge.keyValues(SHAPES).get("geo");
        assertThat(json(geo, "$.columns.g.crs.id.code")).isEqualTo("32633");
        assertThat(json(geo, "$.columns.g.bbox")).isEqualTo("[1.5,-1,9,4]");
        assertThat(json(geo, "$.columns.g.geometry_types")).isEqualTo("[\"Point\",\"LineString Z\"]");
        assertThat(json(geo, "$.columns.g.covering")).isNotNull();
        assertThat(json(merge.keyValues(schema("optional binary g;")).get("geo"), "$.columns.g.covering"))
                .isNull();
        assertThat(json(merge.restrictedTo(List.of(points)).keyValues(SHAPES).get("geo"), "$.columns.g.bbox"))
                .isEqualTo("[1.5,2,3,4]");

        FooterSummary undescribed = new FooterSummary("new", SHAPES, Map.of(), 0);
        String appended = FooterMerge.appending(List.of(points), undescribed, SHAPES)
                .keyValues(SHAPES)
                .get("geo");
        assertThat(json(appended, "$.columns.g.crs.id.code")).isEqualTo("32633");
        assertThat(json(appended, "$.columns.g.bbox")).isNull();
        assertThat(json(appended, "$.columns.g.geometry_types")).isEqualTo("[]");
    }

    @Test
    void onlyCrssThatReallyDifferAreRefused() throws Exception {
        FooterSummary unsaid = shapes("a", "\"bbox\": [170, 0, -170, 1]");
        FooterSummary said = shapes("b", "\"bbox\": [0, 0, 1, 1], \"crs\": " + UTM.replace("32633", "4326"));
        assertThat(json(merge(unsaid, said).keyValues(SHAPES).get("geo"), "$.columns.g.bbox"))
                .isNull();
        for (String crs : List.of(UTM, "null")) {
            assertThatThrownBy(() -> merge(unsaid, shapes("c", "\"crs\": " + crs)))
                    .isInstanceOf(SchemaException.class)
                    .hasMessageContainingAll("CRS", "in a", "in c");
        }
    }

    @Test
    void otherEntriesSurviveWhereTheFilesAgree() {
        FooterMerge merge = merge(
                new FooterSummary(
                        "a",
                        NUMBERS,
                        Map.of(
                                "owner",
                                "me",
                                "offset",
                                "1",
                                "PANDAS_ATTRS",
                                "{\"u\": NaN, \"v\": 1}",
                                "org.apache.spark.version",
                                "2.4.8"),
                        1),
                new FooterSummary(
                        "b",
                        NUMBERS,
                        Map.of(
                                "owner",
                                "me",
                                "offset",
                                "2",
                                "PANDAS_ATTRS",
                                "{\"u\": NaN, \"v\": 2}",
                                "org.apache.spark.legacyINT96",
                                ""),
                        1));
        assertThat(merge.keyValues(NUMBERS))
                .isEqualTo(Map.of("owner", "me", "PANDAS_ATTRS", "{\"u\":NaN}", "org.apache.spark.version", "3.1.0"));
        assertThat(merge.notes()).hasSize(2);
    }

    @Test
    void damagedEntriesGiveAtMostARefusalThatNamesTheFiles() {
        FooterSummary sound = frame("a", "null", 5, 6, 1, 1);
        Map<String, String> entries = new HashMap<>(sound.keyValues());
        entries.put(
                "geo",
                shapes("", "\"bbox\": [1, 2, 3, 4], \"crs\": " + UTM)
                        .keyValues()
                        .get("geo")
                        .replace("\"g\"", "\"n\""));
        entries.put(
                "parquet.avro.schema",
                "{\"type\": \"record\", \"name\": \"a.R\", \"fields\": [{\"name\": \"n\", \"type\": [\"null\", \"long\"]}]}");
        Schema retyped = schema("optional binary n;");
        Random random = new Random(7);
        int merged = 0;
        for (int round = 0; round < 3000; round++) {
            Map<String, String> damaged = new HashMap<>();
            entries.forEach((key, text) -> {
                byte[] bytes =
                        key.equals(ARROW) ? Base64.getDecoder().decode(text) : text.getBytes(StandardCharsets.UTF_8);
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(key.equals(ARROW) ? 256 : 128);
                damaged.put(
                        key,
                        key.equals(ARROW)
                                ? Base64.getEncoder().encodeToString(bytes)
                                : new String(bytes, StandardCharsets.UTF_8));
            });
            try {
                assertThat(merge(sound, new FooterSummary("b", NUMBERS, damaged, 1))
                                .keyValues(retyped))
                        .containsKeys(ARROW, "pandas");
                merged++;
            } catch (SchemaException refusal) {
                assertThat(refusal).hasMessageContainingAll("in a", "in b");
            }
        }
        assertThat(merged).isGreaterThan(2900);
    }
}
