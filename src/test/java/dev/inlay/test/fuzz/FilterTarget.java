package dev.inlay.test.fuzz;

import static dev.inlay.test.fuzz.Target.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.inlay.filter.Filter;
import dev.inlay.io.InputFile;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.test.interop.RandomFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Filter text prints as text that means the same, and matches the same rows of a file with and without pruning. */
final class FilterTarget implements Target {
    private static final List<String> TEXTS = List.of(
            "NOT (row <> 3 OR row == -1e3) AND 2.5 <= \"row\" AND TRUE",
            "a IS NOT TRUE OR a OR row NOT IN (1, +2, .3) OR row NOT BETWEEN 1 AND 9",
            "f LIKE 'a!_%' ESCAPE '!' OR g STARTS WITH X'00ff' OR f NOT LIKE 'it''s'",
            "d > FLOAT 'NaN' AND e < DOUBLE '-Infinity' AND x.y IS NULL",
            "text ILIKE '%a_b%' OR (text NOT LIKE '_%!%' ESCAPE '!') IS NOT TRUE OR (row > 2) IS UNKNOWN",
            "b < row AND c IS DISTINCT FROM b OR 3 BETWEEN b AND c OR row IS NOT DISTINCT FROM 1",
            "(row, b) NOT IN ((1, 2), (2, 0), (3, 1), (4, 1), (5, 1), (6, 1), (7, 1), (8, 1), (9, -1))",
            "0 < ANY(map[1]) OR map[0] IS NULL OR ALL_MATCH(list, x -> x.n > row OR ARRAY_CONTAINS(x.l, 'a'))");

    private ParquetReader pruned;
    private ParquetReader unpruned;

    @Override
    public List<byte[]> seeds(Random random) throws IOException {
        open();
        List<String> texts = new ArrayList<>(TEXTS);
        for (int i = 0; i < 10; i++) {
            Filters.on(pruned.metadata(), random).forEach(filter -> texts.add(filter.toString()));
        }
        return texts.stream().distinct().map(text -> text.getBytes(UTF_8)).toList();
    }

    @Override
    public boolean check(byte[] input) throws Exception {
        Optional<Filter> parsed = unlessRefused(() -> Filter.parse(new String(input, UTF_8)));
        if (parsed.isPresent()) {
            Filter filter = parsed.get();
            assertEquals(filter, Filter.parse(filter.toString()));
            open();
            assertEquals(
                    unlessRefused(() -> unpruned.scan().where(filter).count()),
                    unlessRefused(() -> pruned.scan().where(filter).count()));
        }
        return parsed.isPresent();
    }

    /** A column of every type, with names short enough for the fuzzer to hit. */
    private void open() throws IOException {
        if (pruned == null) {
            List<Field> fields = new ArrayList<>(List.of(Field.required("row", Type.int64())));
            RandomFiles.PRIMITIVES.stream().distinct().forEach(type -> {
                int n = fields.size() - 1;
                fields.add(Field.optional((char) ('a' + n % 26) + "_".repeat(n / 26), type));
            });
            fields.add(Field.optional("text", Type.string()));
            fields.add(Field.optional("map", Type.map(Type.int32(), Type.list(Type.float64()))));
            fields.add(Field.optional(
                    "list",
                    Type.list(Type.struct(
                            Field.optional("n", Type.int32()), Field.optional("l", Type.list(Type.string()))))));
            byte[] file = RandomFiles.write(
                    new Random(1),
                    Schema.of(fields),
                    24,
                    options -> options.withRowGroupRows(12)
                            .withRowGroupBytes(1 << 20)
                            .withPageRows(6));
            ReadOptions options = ReadOptions.defaults().withThreads(1);
            pruned = ParquetReader.open(InputFile.of(file), options);
            unpruned = ParquetReader.open(InputFile.of(file), options.withPruning(false));
        }
    }
}
