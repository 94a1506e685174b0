package dev.inlay.benchmarks.engines;

import dev.inlay.arrow.ArrowScanReader;
import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.reader.ParquetReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Inlay's scan as an Arrow reader. Values are summed from Arrow's buffers, in which null slots hold zero. */
public final class InlayArrowReader {
    private InlayArrowReader() {}

    public static Checksum read(Path file) throws IOException {
        long rows = 0;
        long integers = 0;
        double reals = 0;
        try (BufferAllocator allocator = new RootAllocator();
                ParquetReader parquet = ParquetReader.open(file);
                ArrowReader reader = ArrowScanReader.open(parquet.scan(), allocator)) {
            VectorSchemaRoot root = reader.getVectorSchemaRoot();
            while (reader.loadNextBatch()) {
                int size = root.getRowCount();
                rows += size;
                for (FieldVector vector : root.getFieldVectors()) {
                    if (vector instanceof Float8Vector) {
                        reals += sumDoubles(values(vector, 8 * size));
                    } else if (vector instanceof BaseFixedWidthVector fixed) {
                        ByteBuffer values = values(vector, fixed.getTypeWidth() * size);
                        integers += switch (fixed.getTypeWidth()) {
                            case 4 -> sumInts(values);
                            case 8 -> sumLongs(values);
                            default -> sumLowWords(values);
                        };
                    } else {
                        integers += vector.getOffsetBuffer().getInt(4L * size);
                    }
                }
            }
        }
        return new Checksum(rows, integers, reals);
    }

    private static ByteBuffer values(FieldVector vector, int bytes) {
        return vector.getDataBuffer().nioBuffer(0, bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static long sumInts(ByteBuffer values) {
        long sum = 0;
        for (int i = 0, count = values.limit() / 4; i < count; i++) {
            sum += values.getInt(4 * i);
        }
        return sum;
    }

    private static long sumLongs(ByteBuffer values) {
        long sum = 0;
        for (int i = 0, count = values.limit() / 8; i < count; i++) {
            sum += values.getLong(8 * i);
        }
        return sum;
    }

    private static long sumLowWords(ByteBuffer decimals) {
        long sum = 0;
        for (int i = 0, count = decimals.limit() / 16; i < count; i++) {
            sum += decimals.getLong(16 * i);
        }
        return sum;
    }

    /** Four sums side by side, as in {@link Tally}. */
    private static double sumDoubles(ByteBuffer values) {
        double a = 0;
        double b = 0;
        double c = 0;
        double d = 0;
        int at = 0;
        for (; at <= values.limit() - 32; at += 32) {
            a += values.getDouble(at);
            b += values.getDouble(at + 8);
            c += values.getDouble(at + 16);
            d += values.getDouble(at + 24);
        }
        for (; at < values.limit(); at += 8) {
            a += values.getDouble(at);
        }
        return a + b + c + d;
    }
}
