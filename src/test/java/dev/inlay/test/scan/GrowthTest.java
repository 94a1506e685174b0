package dev.inlay.test.scan;

import static dev.inlay.filter.Filter.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.inlay.SchemaException;
import dev.inlay.codec.Compression;
import dev.inlay.filter.Filter;
import dev.inlay.io.FileChangedException;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.CompressionCodec;
import dev.inlay.metadata.Encoding;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanSplit;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.StructType;
import dev.inlay.schema.Type;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Work grows with the job and not with its square. It is counted in bytes that are read or allocated. */
class GrowthTest {
    private static final ReadOptions ONE_THREAD = ReadOptions.defaults().withThreads(1);

    public record Item(long id) {}

    private interface Work {
        void run(int size) throws Exception;
    }

    @Test
    void allSplitsTogetherReadTheFooterAFewTimesAlsoOnceSerialized() throws Exception {
        byte[] file = file(10_000, id -> id);
        AtomicLong read = new AtomicLong();
        List<Long> ids = new ArrayList<>();
        for (ScanSplit split : splits(file, 1)) {
            ids.addAll(ids(serialized(split).scan(name -> counting(file, read), ONE_THREAD)));
        }
        assertThat(ids).isEqualTo(LongStream.range(0, 10_000).boxed().toList());
        assertThat(read.get()).isLessThan(5L * file.length);
    }

    @Test
    void aSplitOfALargeFooterKeepsItsRowGroupsWhereOthersBetweenThemArePruned() throws IOException {
        byte[] file = file(2000, id -> id);
        try (ParquetReader reader = ParquetReader.open(InputFile.of(file))) {
            List<ScanSplit> splits =
                    reader.scan().where("id IN (700, 703, 740)").splits(1 << 20);
            Scan scan = splits.get(0).scan(name -> InputFile.of(file), ONE_THREAD);

            assertThat(ids(scan)).containsExactly(700L, 703L, 740L);
            ScanSplit again = scan.splits().get(1);
            assertThat(again.rowGroups()).containsExactly(703);
            assertThat(ids(again.scan(name -> InputFile.of(file), ONE_THREAD))).containsExactly(703L);
        }
    }

    @Test
    void aSplitOfALargeFooterRefusesAChangedFileOfTheSameLengthOrAnother() throws IOException {
        byte[] file = file(2000, id -> id);
        byte[] alike = file(2000, id -> id ^ 1);
        ScanSplit split = splits(file, 1).get(1000);

        assertThat(alike).hasSameSizeAs(file);
        for (byte[] changed : List.of(alike, file(1999, id -> id), file(2001, id -> id))) {
            assertThatThrownBy(() -> split.scan(name -> InputFile.of(changed), ONE_THREAD)
                            .count())
                    .isInstanceOf(FileChangedException.class);
        }
    }

    @Test
    void byteRangesOfManyRowGroups() throws Exception {
        assertLinear(500, size -> {
            byte[] file = file(size, id -> id);
            long rows = 0;
            try (ParquetReader reader = ParquetReader.open(InputFile.of(file), ONE_THREAD)) {
                for (long start = 0; start < file.length; start += 100) {
                    rows += reader.scan(start, start + 100).count();
                }
            }
            assertThat(rows).isEqualTo(size);
        });
    }

    @Test
    void aChainOfFilters() throws Exception {
        byte[] file = file(10, id -> id);
        assertLinear(5000, size -> {
            try (ParquetReader reader = ParquetReader.open(InputFile.of(file), ONE_THREAD)) {
                Scan scan = reader.scan();
                for (int i = 0; i < size; i++) {
                    scan = scan.where(col("id").ne(2 * i));
                }
                assertThat(ids(scan)).containsExactly(1L, 3L, 5L, 7L, 9L);
                ScanSplit split = serialized(scan.splits().get(0));
                assertThat(ids(split.scan(name -> InputFile.of(file), ONE_THREAD)))
                        .containsExactly(1L);
                Scan chain = scan;
                assertThatThrownBy(() -> chain.where("other = 1")).isInstanceOf(SchemaException.class);
            }
        });
    }

    @Test
    void filtersOnEveryFieldOfAWideStruct() throws Exception {
        assertLinear(1000, size -> {
            Schema schema = Schema.of(Field.required("s", new StructType(fields(size))));
            try (ParquetReader reader = ParquetReader.open(InputFile.of(empty(schema, WriteOptions.defaults())))) {
                Filter all = Filter.allOf(IntStream.range(0, size)
                        .mapToObj(i -> col("S.C" + i).gt(0))
                        .toList());
                assertThat(reader.scan().where(all).count()).isZero();
            }
        });
    }

    @Test
    void optionsForEveryColumnAndManyMetadataEntries() throws Exception {
        assertLinear(1000, size -> {
            WriteOptions options = WriteOptions.defaults().withThreads(1);
            for (int i = 0; i < size; i++) {
                options = options.withCompression("c" + i, Compression.SNAPPY)
                        .withEncoding("C" + i, Encoding.PLAIN)
                        .withBloomFilter("c" + i)
                        .withBloomFilter("c0")
                        .withoutBloomFilter(ColumnPath.parse("c0"))
                        .withMetadata("key" + i, "value");
            }
            assertThat(options.columnCompressions().values())
                    .hasSize(size)
                    .allMatch(each -> each.codec() == CompressionCodec.SNAPPY);
            assertThat(options.bloomFilters()).hasSize(size - 1);
            try (ParquetReader reader = ParquetReader.open(InputFile.of(empty(Schema.of(fields(size)), options)))) {
                assertThat(reader.metadata().keyValues()).hasSize(size);
            }
        });
    }

    @Test
    void optionsThatBranchFromTheSameOnesStayApart() {
        WriteOptions base = WriteOptions.defaults().withMetadata("a", "1");
        WriteOptions left = base.withMetadata("b", "2");
        WriteOptions right = base.withMetadata("a", "3");

        assertThat(left.metadata()).hasToString("{a=1, b=2}");
        assertThat(base.metadata()).hasToString("{a=1}");
        assertThat(right.metadata()).hasToString("{a=3}");
    }

    /** Four times the size may allocate six times as much, where the square would be sixteen. */
    private static void assertLinear(int size, Work work) throws Exception {
        work.run(10);
        long small = allocatedBy(work, size);
        assertThat(allocatedBy(work, 4 * size)).isLessThan(6 * small);
    }

    private static long allocatedBy(Work work, int size) throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        work.run(size);
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    private static List<Field> fields(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> Field.required("c" + i, Type.int32()))
                .toList();
    }

    private static byte[] empty(Schema schema, WriteOptions options) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (BatchWriter out = ParquetWriter.to(bytes, options).batches(schema)) {
            out.commit();
        }
        return bytes.toByteArray();
    }

    /** One row in each row group. */
    private static byte[] file(int rowGroups, LongUnaryOperator ids) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        WriteOptions options =
                WriteOptions.defaults().withThreads(1).withRowGroupRows(1).withCompression(Compression.NONE);
        ParquetWriter.to(bytes, options)
                .writeAll(Item.class, LongStream.range(0, rowGroups).map(ids).mapToObj(Item::new));
        return bytes.toByteArray();
    }

    private static List<ScanSplit> splits(byte[] file, long targetBytes) throws IOException {
        try (ParquetReader reader = ParquetReader.open(InputFile.of(file))) {
            return reader.scan().splits(targetBytes);
        }
    }

    private static List<Long> ids(Scan scan) throws IOException {
        try (Stream<Item> items = scan.records(Item.class)) {
            return items.map(Item::id).toList();
        }
    }

    private static ScanSplit serialized(ScanSplit split) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(split);
        }
        return (ScanSplit) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    private static InputFile counting(byte[] file, AtomicLong read) {
        return new InputFile() {
            @Override
            public String name() {
                return "counted";
            }

            @Override
            public long length() {
                return file.length;
            }

            @Override
            public void read(long position, byte[] buffer, int offset, int length) {
                read.addAndGet(length);
                System.arraycopy(file, (int) position, buffer, offset, length);
            }
        };
    }
}
