package dev.inlay.test.interop;

import static dev.inlay.test.interop.Choices.pick;
import static dev.inlay.test.interop.Choices.size;

import dev.inlay.codec.Compression;
import dev.inlay.metadata.Encoding;
import dev.inlay.schema.Column;
import dev.inlay.schema.Kind;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.EncodingPolicy;
import dev.inlay.writer.PageVersion;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Writes a table with Inlay under any options, in batches of any size and shape. */
final class RandomWrite {
    static final List<Compression> COMPRESSIONS = List.of(
            Compression.NONE,
            Compression.SNAPPY,
            Compression.GZIP,
            Compression.LZ4_RAW,
            Compression.ZSTD,
            Compression.zstd(1));

    private RandomWrite() {}

    static WriteOptions options(Random random, Table table) {
        int rows = table.rows().size();
        int smallest = 1 + rows / 300;
        Compression compression = pick(random, COMPRESSIONS);
        // ZSTD is the default, and while no codec is set the policy chooses among several.
        WriteOptions options = (compression.equals(Compression.ZSTD)
                        ? WriteOptions.defaults()
                        : WriteOptions.defaults().withCompression(compression))
                .withEncodingPolicy(pick(random, List.of(EncodingPolicy.values())))
                .withPageVersion(pick(random, List.of(PageVersion.values())))
                .withRowGroupRows(1 + rows / pick(random, List.of(1, 1, 1, 2, 7)))
                .withRowGroupBytes(pick(random, List.of(1 << 27, 1 << 27, 2000 * smallest)))
                .withPageRows(pick(random, List.of(20_000, rows + 1, smallest * size(random, 100))))
                .withPageBytes(pick(random, List.of(1 << 20, 1 << 20, smallest * size(random, 2000))))
                .withDictionaryBytes(pick(random, List.of(1 << 20, size(random, 1 + 4 * rows))))
                .withThreads(random.nextInt(1, 5))
                .withMetadata("ключ", pick(random, Arrays.asList("", "värde", null)));
        for (Column column : table.schema().columns()) {
            if (random.nextBoolean()) {
                options = options.withEncoding(column.path(), pick(random, encodings(column.type())));
            }
            if (random.nextInt(3) == 0 && column.type().kind() != Kind.BOOLEAN) {
                options = options.withBloomFilter(column.path());
            }
            if (random.nextInt(8) == 0) {
                options = options.withCompression(column.path(), pick(random, COMPRESSIONS));
            }
        }
        return options;
    }

    /** Short pages let the data change within a chunk, so that its encoding does too. */
    static WriteOptions fast(Random random) {
        return WriteOptions.defaults()
                .withEncodingPolicy(EncodingPolicy.FAST)
                .withPageRows(pick(random, List.of(600, 8192)));
    }

    static byte[] write(Random random, Table table, WriteOptions options) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        RandomVectors vectors = new RandomVectors(random);
        int rows = table.rows().size();
        int longest = pick(random, List.of(1 + rows / 200, 1 + rows / 10, 2 * rows + 1));
        try (BatchWriter out = ParquetWriter.to(file, options).batches(table.schema())) {
            for (int from = 0; from < rows; ) {
                int to = Math.min(rows, from + random.nextInt(longest + 1));
                out.write(vectors.batch(table.schema(), table.rows().subList(from, to)));
                from = to;
            }
            out.commit();
        }
        return file.toByteArray();
    }

    private static List<Encoding> encodings(PrimitiveType type) {
        List<Encoding> encodings = new ArrayList<>(List.of(Encoding.PLAIN));
        encodings.add(type.kind() == Kind.BOOLEAN ? Encoding.RLE : Encoding.RLE_DICTIONARY);
        if (type.byteWidth() > 0) {
            encodings.add(Encoding.BYTE_STREAM_SPLIT);
        }
        encodings.addAll(
                switch (type.physical()) {
                    case INT32, INT64 -> List.of(Encoding.DELTA_BINARY_PACKED);
                    case BYTE_ARRAY -> List.of(Encoding.DELTA_LENGTH_BYTE_ARRAY, Encoding.DELTA_BYTE_ARRAY);
                    case FIXED_LEN_BYTE_ARRAY ->
                        type.kind() == Kind.FLOAT16 ? List.of() : List.of(Encoding.DELTA_BYTE_ARRAY);
                    default -> List.of();
                });
        return encodings;
    }
}
