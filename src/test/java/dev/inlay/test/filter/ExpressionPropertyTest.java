package dev.inlay.test.filter;

import static dev.inlay.test.filter.Tables.ids;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.codec.Compression;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.filter.Filter;
import dev.inlay.io.InputFile;
import dev.inlay.io.Storage;
import dev.inlay.metadata.Encoding;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanSplit;
import dev.inlay.schema.Column;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** Filters on patterns, pairs, tuples, lists and maps give the rows that a plain evaluation picks, wherever they run. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class ExpressionPropertyTest {
    private static final Schema SCHEMA = RandomExpression.SCHEMA;

    private static WriteOptions layout(Random random) {
        WriteOptions options = WriteOptions.defaults()
                .withCompression(Compression.NONE)
                .withRowGroupRows(List.of(25, 90, 1 << 20).get(random.nextInt(3)))
                .withPageRows(List.of(3, 20, 1 << 20).get(random.nextInt(3)));
        for (Column column : SCHEMA.columns()) {
            String name = column.path().toString();
            options = random.nextBoolean() ? options.withBloomFilter(name) : options;
            options = options.withEncoding(name, random.nextBoolean() ? Encoding.PLAIN : Encoding.RLE_DICTIONARY);
        }
        return options;
    }

    private static ReadOptions reading(Random random, boolean pruning) {
        return ReadOptions.defaults()
                .withPruning(pruning)
                .withThreads(1)
                .withBatchRows(List.of(7, 64, 8192).get(random.nextInt(3)));
    }

    @Property(seed = "150", tries = 20)
    void onFilesAndOnResults(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<Map<String, Object>> rows = RandomExpression.rows(random, random.nextInt(1, 200));
        InputFile file = InputFile.of(Tables.write(SCHEMA, rows, layout(random)));
        try (ParquetReader pruned = ParquetReader.open(file, reading(random, true));
                ParquetReader unpruned = ParquetReader.open(file, reading(random, false))) {
            for (int i = 0; i < 30; i++) {
                RandomExpression expression = RandomExpression.of(random);
                Filter filter = expression.filter();
                List<Long> expected = expression.matching(rows);
                Scan result = switch (i % 3) {
                    case 0 ->
                        pruned.scan()
                                .take(LongStream.range(0, rows.size())
                                        .map(n -> rows.size() - 1 - n)
                                        .toArray());
                    case 1 -> pruned.scan().top(rows.size(), "i desc");
                    default -> pruned.scan().as(SCHEMA);
                };
                assertThat(Filter.parse(filter.toString())).isEqualTo(filter);
                assertThat(ids(pruned.scan().select("id").where(filter)))
                        .as("pruned: %s", filter)
                        .isEqualTo(expected);
                assertThat(ids(unpruned.scan().where(filter)))
                        .as("unpruned: %s", filter)
                        .isEqualTo(expected);
                assertThat(ids(result.select("id").where(filter)))
                        .as("on a result: %s", filter)
                        .isEqualTo(expected);
                assertThat(pruned.scan().where(filter.isNotTrue()).count())
                        .as("all but %s", filter)
                        .isEqualTo(rows.size() - expected.size());
            }
        }
    }

    /** {@code i} and {@code s} are folders. The older files lack some columns, and store others in narrower types. */
    @Property(seed = "151", tries = 4)
    void onDatasetsAndTheirSerializedSplits(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        List<Map<String, Object>> rows = RandomExpression.rows(random, 60);
        rows.forEach(row -> row.replace("s", "", "b"));
        Set<String> lacking = Set.of("t", List.of("tags", "items", "m", "deep").get(random.nextInt(4)));
        Schema old = Schema.of(SCHEMA.fields().stream()
                .filter(field -> !lacking.contains(field.name()))
                .map(field -> field.name().equals("j") ? field.withType(Type.int32()) : field)
                .map(field -> field.name().equals("d") ? field.withType(Type.float32()) : field)
                .toList());
        List<Map<String, Object>> older =
                rows.stream().filter(row -> (Long) row.get("id") % 3 == 0).toList();
        List<Map<String, Object>> newer =
                rows.stream().filter(row -> (Long) row.get("id") % 3 != 0).toList();
        older.forEach(row -> row.keySet().removeAll(lacking));
        Storage storage = Storage.inMemory();
        for (Batch batch : List.of(Tables.batch(old, older), Tables.batch(SCHEMA, newer))) {
            try (BatchWriter out = DatasetWriter.to(storage)
                    .partitionBy("i", "s")
                    .mode(SaveMode.APPEND)
                    .widen()
                    .batches(batch.schema())) {
                out.write(batch);
                out.commit();
            }
        }
        try (Dataset pruned = Dataset.open(storage, reading(random, true));
                Dataset unpruned = Dataset.open(storage, reading(random, false))) {
            for (int i = 0; i < 50; i++) {
                RandomExpression expression = RandomExpression.of(random);
                Filter filter = expression.filter();
                List<Long> expected = expression.matching(rows);
                Scan scan = pruned.scan().select("id").where(filter);
                assertThat(ids(scan)).as("pruned: %s", filter).isEqualTo(expected);
                assertThat(ids(unpruned.scan().select("id").where(filter)))
                        .as("unpruned: %s", filter)
                        .isEqualTo(expected);
                if (i % 5 == 0) {
                    List<Long> ofSplits = new ArrayList<>();
                    for (ScanSplit split : serialized(scan.splits())) {
                        ofSplits.addAll(ids(split.scan(
                                name -> storage.open(name.substring(name.indexOf("i="))), reading(random, true))));
                    }
                    assertThat(ofSplits).as("splits: %s", filter).containsExactlyInAnyOrderElementsOf(expected);
                }
            }
        }
    }

    private static ScanSplit[] serialized(List<ScanSplit> splits) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(splits.toArray(new ScanSplit[0]));
        }
        return (ScanSplit[]) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    /** The file that is filtered is DuckDB's own copy, so that its statistics are tried too. */
    @Example
    void duckDbPicksTheSameRows() throws Exception {
        Random random = new Random(152);
        Path ours = Files.createTempFile("ours", ".parquet");
        Path theirs = Files.createTempFile("theirs", ".parquet");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            Files.write(ours, Tables.write(SCHEMA, RandomExpression.rows(new Random(4096), 150), layout(random)));
            statement.execute("SET threads = 1; CREATE TABLE nested AS FROM '" + ours + "'; COPY nested TO '" + theirs
                    + "'; PRAGMA disable_optimizer");
            try (ParquetReader file = ParquetReader.open(theirs)) {
                for (int i = 0; i < 150; i++) {
                    RandomExpression expression = RandomExpression.of(random);
                    List<Long> expected = new ArrayList<>();
                    try (ResultSet result = statement.executeQuery(
                            "SELECT id FROM nested WHERE " + expression.duckDb() + " ORDER BY id")) {
                        while (result.next()) {
                            expected.add(result.getLong(1));
                        }
                    }
                    assertThat(ids(file.scan().where(expression.filter())))
                            .as(expression.duckDb())
                            .isEqualTo(expected);
                }
            }
        } finally {
            Files.delete(ours);
            Files.delete(theirs);
        }
    }
}
