package dev.inlay.test.filter;

import static dev.inlay.schema.Field.optional;
import static dev.inlay.schema.Field.required;

import dev.inlay.codec.Compression;
import dev.inlay.metadata.Encoding;
import dev.inlay.schema.Field;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.EncodingPolicy;
import dev.inlay.writer.PageVersion;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/** Rows of random types, with nulls and values that are clustered, scattered, few or absent. */
final class RandomTable {
    /** The columns that can be compared, by path. */
    final Map<String, Domain> domains = new LinkedHashMap<>();

    final List<Map<String, Object>> rows = new ArrayList<>();

    private final Random random;
    private final int rowCount;
    private final boolean firstNullable;

    RandomTable(Random random, int rowCount) {
        this.random = random;
        this.rowCount = rowCount;
        this.firstNullable = random.nextBoolean();
        for (String path : List.of("a", "b", "c", "s.x", "s.t.y")) {
            domains.put(path, pick(Domain.ALL));
        }
        IntFunction<Object> inner = sometimesNull(struct(Map.of("y", values("s.t.y"))));
        IntFunction<Object> tags =
                sometimesNull(row -> Collections.nCopies(row % 4, row % 7 == 0 ? null : "tag" + row % 50));
        IntFunction<Map<String, Object>> root = struct(Map.of(
                "id", row -> (long) row,
                "a", firstNullable ? sometimesNull(values("a")) : values("a"),
                "b", sometimesNull(values("b")),
                "c", sometimesNull(values("c")),
                "s", sometimesNull(struct(Map.of("tags", tags, "x", sometimesNull(values("s.x")), "t", inner)))));
        for (int row = 0; row < rowCount; row++) {
            rows.add(root.apply(row));
        }
    }

    Schema schema(Function<Domain, Type> typeOf) {
        Function<String, Type> type = path -> typeOf.apply(domains.get(path));
        return Schema.of(
                required("id", Type.int64()),
                new Field("a", type.apply("a"), firstNullable, null),
                optional("b", type.apply("b")),
                optional("c", type.apply("c")),
                optional(
                        "s",
                        Type.struct(
                                optional("tags", Type.list(Type.string())),
                                optional("x", type.apply("s.x")),
                                optional("t", Type.struct(required("y", type.apply("s.t.y")))))));
    }

    /** The rows in a file of a random layout. */
    byte[] write() throws IOException {
        WriteOptions options = WriteOptions.defaults()
                .withCompression(pick(List.of(Compression.NONE, Compression.SNAPPY, Compression.ZSTD)))
                .withEncodingPolicy(pick(List.of(EncodingPolicy.values())))
                .withPageVersion(pick(List.of(PageVersion.values())))
                .withRowGroupRows(1 + rowCount / pick(List.of(1, 1, 3, 20)))
                .withPageRows(1 + rowCount / pick(List.of(1, 7, 40, 300)))
                .withPageBytes(pick(List.of(64, 700, 1 << 20)))
                .withDictionaryBytes(pick(List.of(200, 1 << 20)));
        for (Map.Entry<String, Domain> column : domains.entrySet()) {
            if (column.getValue().type().kind() != Kind.BOOLEAN) {
                options = random.nextBoolean() ? options.withBloomFilter(column.getKey()) : options;
                Encoding encoding = pick(List.of(Encoding.PLAIN, Encoding.RLE_DICTIONARY));
                options = random.nextBoolean() ? options.withEncoding(column.getKey(), encoding) : options;
            }
        }
        Schema schema = schema(Domain::type);
        BatchBuilder builder = new BatchBuilder(schema);
        rows.forEach(builder::appendRow);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (BatchWriter out = ParquetWriter.to(file, options).batches(schema)) {
            out.write(builder.build());
            out.commit();
        }
        return file.toByteArray();
    }

    private IntFunction<Object> values(String path) {
        int base = random.nextInt(-100, 95);
        IntUnaryOperator position = pick(List.of(
                row -> (int) (200L * row / rowCount) - 100,
                row -> 97 - (int) (197L * row / rowCount) + random.nextInt(4),
                row -> random.nextInt(-100, 101),
                row -> 25 * random.nextInt(-4, 5),
                row -> random.nextInt(200) == 0 ? random.nextInt(-100, 101) : base));
        return row -> domains.get(path).values().apply(position.applyAsInt(row));
    }

    private IntFunction<Object> sometimesNull(IntFunction<?> values) {
        int run = 1 + rowCount / 6;
        IntPredicate isNull = pick(List.of(
                row -> false,
                row -> false,
                row -> random.nextInt(100) == 0,
                row -> random.nextBoolean(),
                row -> row / run % 3 == 1,
                row -> row != rowCount - 1));
        return row -> isNull.test(row) ? null : values.apply(row);
    }

    private static IntFunction<Map<String, Object>> struct(Map<String, IntFunction<Object>> fields) {
        // Sorted, since the order of Map.of differs between runs and the fields share one source of randomness.
        List<String> names = fields.keySet().stream().sorted().toList();
        return row -> {
            Map<String, Object> struct = new LinkedHashMap<>();
            names.forEach(name -> struct.put(name, fields.get(name).apply(row)));
            return struct;
        };
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
