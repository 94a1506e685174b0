package dev.inlay.benchmarks.jdk25;

import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.engines.MessageTypes;
import dev.inlay.benchmarks.engines.Writer;
import dev.inlay.benchmarks.tables.Table;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import io.airlift.slice.Slices;
import io.trino.parquet.writer.ParquetWriter;
import io.trino.parquet.writer.ParquetWriterOptions;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.format.CompressionCodec;
import org.joda.time.DateTimeZone;

/** Trino's writer, which has one thread and one level of ZSTD, 3. */
public final class TrinoWriter implements Writer {
    @Override
    public Operation write(Table table, Path file) {
        List<Page> pages = new ArrayList<>();
        for (Batch batch : table) {
            pages.add(new Page(batch.columns().stream().map(TrinoWriter::block).toArray(Block[]::new)));
        }
        return new FileWrite(file, table.schema(), () -> write(table.schema(), pages, file));
    }

    private static void write(Schema schema, List<Page> pages, Path file) throws IOException {
        Map<List<String>, Type> types = new HashMap<>();
        for (Field field : schema.fields()) {
            types.put(List.of(field.name()), TrinoTypes.of(field));
        }
        try (ParquetWriter writer = new ParquetWriter(
                Files.newOutputStream(file),
                MessageTypes.of(schema),
                types,
                ParquetWriterOptions.builder().build(),
                CompressionCodec.ZSTD,
                "483",
                Optional.of(DateTimeZone.UTC),
                Optional.empty())) {
            for (Page page : pages) {
                writer.write(page);
            }
        }
    }

    private static Block block(ColumnVector column) {
        int size = column.size();
        Optional<long[]> validity = Optional.ofNullable(column.validity());
        return switch (column) {
            case IntVector ints -> new IntArrayBlock(size, validity, ints.array());
            case LongVector longs -> new LongArrayBlock(size, validity, longs.array());
            case DoubleVector doubles ->
                new LongArrayBlock(
                        size,
                        validity,
                        Arrays.stream(doubles.array())
                                .mapToLong(Double::doubleToRawLongBits)
                                .toArray());
            case BinaryVector strings -> {
                // Generated strings lie end to end and fill their array.
                int[] offsets = Arrays.copyOf(strings.starts(), size + 1);
                offsets[size] = strings.array().length;
                yield new VariableWidthBlock(size, Slices.wrappedBuffer(strings.array()), offsets, validity);
            }
            default -> throw new IllegalArgumentException("No table has " + column.layout());
        };
    }
}
