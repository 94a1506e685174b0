package dev.inlay.benchmarks.jdk25;

import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.FileWrite;
import dev.inlay.benchmarks.engines.MessageTypes;
import dev.inlay.benchmarks.engines.Writer;
import dev.inlay.schema.Column;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.BooleanVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.FloatVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.ListVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.MapVector;
import dev.inlay.vector.StructVector;
import io.airlift.slice.Slices;
import io.trino.parquet.writer.ParquetWriter;
import io.trino.parquet.writer.ParquetWriterOptions;
import io.trino.spi.Page;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.MapType;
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
import org.jspecify.annotations.Nullable;

/** Trino's writer, which has one thread and one level of ZSTD, 3. */
public final class TrinoWriter implements Writer {
    @Override
    public Operation write(Schema schema, List<Batch> batches, Path file) {
        List<Page> pages = new ArrayList<>();
        for (Batch batch : batches) {
            pages.add(new Page(blocks(schema.fields(), batch.columns(), null)));
        }
        return new FileWrite(file, schema, () -> writePages(schema, pages, file));
    }

    private static void writePages(Schema schema, List<Page> pages, Path file) throws IOException {
        Map<List<String>, Type> types = new HashMap<>();
        for (Column column : schema.columns()) {
            types.put(column.path().names(), TrinoTypes.of(column.type()));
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

    private static Block[] blocks(List<Field> fields, List<ColumnVector> columns, long @Nullable [] outer) {
        Block[] blocks = new Block[fields.size()];
        Arrays.setAll(blocks, i -> block(fields.get(i), columns.get(i), outer));
        return blocks;
    }

    /** @param outer the validity of the enclosing struct, at whose nulls Trino wants even a required field null */
    private static Block block(Field field, ColumnVector column, long @Nullable [] outer) {
        List<Field> children = field.type().children();
        int size = column.size();
        Optional<long[]> validity = Optional.ofNullable(field.nullable() ? column.validity() : outer);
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
            case FloatVector floats -> {
                int[] bits = new int[size];
                Arrays.setAll(bits, i -> Float.floatToRawIntBits(floats.get(i)));
                yield new IntArrayBlock(size, validity, bits);
            }
            case BooleanVector booleans -> {
                byte[] bytes = new byte[size];
                for (int i = 0; i < size; i++) {
                    bytes[i] = (byte) (booleans.get(i) ? 1 : 0);
                }
                yield new ByteArrayBlock(size, validity, bytes);
            }
            case BinaryVector decimals
            when TrinoTypes.of(field) instanceof DecimalType -> {
                long[] pairs = new long[2 * size];
                for (int i = 0; i < size; i++) {
                    decimals.buffer(i).asLongBuffer().get(pairs, 2 * i, decimals.isNull(i) ? 0 : 2);
                }
                yield new Int128ArrayBlock(size, validity, pairs);
            }
            case BinaryVector strings -> {
                // Generated strings lie end to end and fill their array.
                int[] offsets = Arrays.copyOf(strings.starts(), size + 1);
                offsets[size] = strings.array().length;
                yield new VariableWidthBlock(size, Slices.wrappedBuffer(strings.array()), offsets, validity);
            }
            case ListVector lists ->
                ArrayBlock.fromElementBlock(
                        size, validity, lists.offsets(), block(children.get(0), lists.elements(), null));
            case MapVector maps -> {
                Block[] entries = blocks(children, List.of(maps.keys(), maps.values()), null);
                yield ((MapType) TrinoTypes.of(field))
                        .createBlockFromKeyValue(validity, maps.offsets(), entries[0], entries[1]);
            }
            case StructVector struct ->
                RowBlock.fromNotNullSuppressedFieldBlocks(
                        size, validity, blocks(children, struct.fields(), validity.orElse(null)));
        };
    }
}
