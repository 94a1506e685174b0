package dev.inlay.test.interop;

import static dev.inlay.filter.Filter.col;
import static dev.inlay.test.interop.Choices.size;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.codec.Compression;
import dev.inlay.encoding.encode.ByteSink;
import dev.inlay.encoding.encode.DeltaEncoder;
import dev.inlay.encoding.encode.HybridEncoder;
import dev.inlay.format.page.PageHeader;
import dev.inlay.metadata.Encoding;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Column;
import dev.inlay.schema.Field;
import dev.inlay.schema.ListType;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PhysicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.test.interop.HandBuiltFile.Page;
import dev.inlay.vector.BinaryVector;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** Pages that the format allows or that old writers left, but that neither Inlay nor today's peers write. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE, tries = 50)
class OddPagesTest {
    private static final String UNKNOWN_WRITER = "hand version 1.0.0";
    private static final Field ROW = Field.required("row", Type.int64());

    private record Entry(int repetition, int definition, String value) {}

    private enum Oddity {
        PAGES_INSIDE_ROWS,
        BIT_PACKED_LEVELS,
        PREFIX_ACROSS_PAGES,
        DICTIONARY_COMES_BACK,
        NULL_COUNT_OF_MINUS_ONE
    }

    @Property(seed = "10")
    void aV1PageMayStartInsideARow(@ForAll long seed) throws IOException {
        check(new Random(seed), Oddity.PAGES_INSIDE_ROWS);
    }

    @Property(seed = "11")
    void levelsMayBeBitPacked(@ForAll long seed) throws IOException {
        check(new Random(seed), Oddity.BIT_PACKED_LEVELS);
    }

    @Property(seed = "12")
    void oldParquetMrCarriesAPrefixIntoTheNextPageEvenPastSkippedRows(@ForAll long seed) throws IOException {
        check(new Random(seed), Oddity.PREFIX_ACROSS_PAGES);
    }

    @Property(seed = "13")
    void aPageMaySwitchBackToTheDictionary(@ForAll long seed) throws IOException {
        check(new Random(seed), Oddity.DICTIONARY_COMES_BACK);
    }

    @Property(seed = "14")
    void nullsAreCountedFromTheLevelsNotFromAV2Header(@ForAll long seed) throws IOException {
        check(new Random(seed), Oddity.NULL_COUNT_OF_MINUS_ONE);
    }

    @Example
    void aDictionaryMayHaveNoEntries() throws IOException {
        Schema schema = Schema.of(ROW, Field.optional("text", Type.string()));
        byte[] threeNullsAndAWidth = {2, 0, 0, 0, 3 << 1, 0, 0};
        List<Page> text = List.of(
                Page.dictionary(0, new byte[0]),
                Page.v1(3, Encoding.RLE_DICTIONARY, Encoding.RLE, threeNullsAndAWidth));
        byte[] file = new HandBuiltFile(schema)
                .rowGroup(3, List.of(List.of(Page.rowNumbers(0, 3)), text))
                .finish(UNKNOWN_WRITER);

        RandomScans.check(
                new Random(1),
                file,
                new Table(
                        schema,
                        LongStream.range(0, 3)
                                .mapToObj(row -> Arrays.asList(row, null))
                                .toList()),
                20);
        try (ParquetReader reader = ParquetReader.open(ByteBuffer.wrap(file))) {
            assertThat(reader.scan().where("text != 'a'").count()).isZero();
        }
    }

    @Example
    void moreThan32767PagesOrRowGroupsAreWrittenAndRead() throws IOException {
        int rows = 33_000;
        Table table = Table.random(new Random(1), Schema.of(ROW), rows);
        WriteOptions options =
                WriteOptions.defaults().withCompression(Compression.NONE).withThreads(1);
        for (WriteOptions tiny : List.of(options.withPageRows(1), options.withRowGroupRows(1))) {
            try (ParquetReader reader =
                    ParquetReader.open(ByteBuffer.wrap(RandomWrite.write(new Random(1), table, tiny)))) {
                table.assertRows(Table.read(reader.scan()).rows(), "all rows");
                assertThat(Table.read(reader.scan().where(col("row").eq(rows - 1)))
                                .rows())
                        .isEqualTo(List.of(List.of(rows - 1L)));
                assertThat(reader.metadata().rowGroups().size()).isEqualTo(tiny.rowGroupRows() == 1 ? rows : 1);
            }
        }
    }

    @Example
    void int96KeepsTheYears1And9999() throws IOException {
        Schema schema = Schema.of(Field.required("at", PrimitiveType.of(PhysicalType.INT96, LogicalType.Simple.NONE)));
        ByteBuffer values = ByteBuffer.allocate(24).order(ByteOrder.LITTLE_ENDIAN);
        values.putLong(1).putInt(1_721_426).putLong(86_399_999_999_999L).putInt(5_373_484);
        byte[] file = new HandBuiltFile(schema)
                .rowGroup(2, List.of(List.of(Page.v1(2, Encoding.PLAIN, Encoding.RLE, values.array()))))
                .finish(UNKNOWN_WRITER);
        Instant first = Instant.parse("0001-01-01T00:00:00.000000001Z");
        Instant last = Instant.parse("9999-12-31T23:59:59.999999999Z");

        try (ParquetReader reader = ParquetReader.open(ByteBuffer.wrap(file))) {
            assertThat(instants(reader.scan())).containsExactly(first, last);
            assertThat(instants(reader.scan().where(col("at").lt(Instant.EPOCH))))
                    .containsExactly(first);
            assertThat(instants(reader.scan().where(col("at").eq(last)))).containsExactly(last);
        }
    }

    private static List<Instant> instants(Scan scan) throws IOException {
        return Table.read(scan).rows().stream()
                .map(row -> BinaryVector.of(new byte[][] {((String) ((List<?>) row).get(0)).getBytes(ISO_8859_1)})
                        .instant(0))
                .toList();
    }

    /** One column of strings, flat or nested, in pages of random lengths. */
    private static void check(Random random, Oddity oddity) throws IOException {
        Field field = new Field("text", Type.string(), random.nextBoolean(), null);
        for (int depth = random.nextInt(4); depth > 0; depth--) {
            field = new Field(
                    "f" + depth,
                    random.nextInt(3) == 0 ? Type.struct(field) : new ListType(field),
                    random.nextBoolean(),
                    null);
        }
        int rows = size(random, 500);
        Table table = Table.random(random, Schema.of(ROW, field), rows);
        List<Entry> entries = new ArrayList<>();
        for (Object row : table.rows()) {
            shred(field, ((List<?>) row).get(1), 0, 0, 0, entries);
        }
        PageMaker maker = new PageMaker(random, oddity, table.schema().columns().get(1), entries);
        byte[] file = new HandBuiltFile(table.schema())
                .rowGroup(rows, List.of(List.of(Page.rowNumbers(0, rows)), maker.pages()))
                .finish(oddity == Oddity.PREFIX_ACROSS_PAGES ? "parquet-mr version 1.7.0 (build 0)" : UNKNOWN_WRITER);
        RandomScans.check(random, file, table, 8);
    }

    private static void shred(Field field, Object value, int repetition, int definition, int lists, List<Entry> out) {
        int defined = definition + (field.nullable() && value != null ? 1 : 0);
        if (!(value instanceof List<?> parts) || parts.isEmpty()) {
            out.add(new Entry(repetition, defined, value instanceof String text ? text : null));
            return;
        }
        int deeper = field.type() instanceof ListType ? 1 : 0;
        for (int i = 0; i < parts.size(); i++) {
            shred(
                    field.type().children().get(0),
                    parts.get(i),
                    i == 0 ? repetition : lists + 1,
                    defined + deeper,
                    lists + deeper,
                    out);
        }
    }

    private static final class PageMaker {
        private final Random random;
        private final Oddity oddity;
        private final Column column;
        private final List<Entry> entries;
        private final Map<String, Integer> ids = new LinkedHashMap<>();
        private String previous = "";

        PageMaker(Random random, Oddity oddity, Column column, List<Entry> entries) {
            this.random = random;
            this.oddity = oddity;
            this.column = column;
            this.entries = entries;
        }

        List<Page> pages() {
            List<Page> pages = new ArrayList<>();
            int longest = size(random, entries.size());
            for (int from = 0; from < entries.size(); ) {
                int to = Math.min(entries.size(), from + 1 + random.nextInt(longest));
                while (oddity != Oddity.PAGES_INSIDE_ROWS
                        && to < entries.size()
                        && entries.get(to).repetition() > 0) {
                    to++;
                }
                pages.add(page(entries.subList(from, to)));
                from = to;
            }
            if (oddity == Oddity.DICTIONARY_COMES_BACK) {
                ByteSink sink = new ByteSink();
                plain(ids.keySet(), sink);
                pages.add(0, Page.dictionary(ids.size(), sink.toArray()));
            }
            return pages;
        }

        private Page page(List<Entry> part) {
            ByteSink sink = new ByteSink();
            int repetitionEnd =
                    levels(part.stream().mapToInt(Entry::repetition).toArray(), column.maxRepetitionLevel(), sink);
            int definitionEnd =
                    levels(part.stream().mapToInt(Entry::definition).toArray(), column.maxDefinitionLevel(), sink);
            Encoding encoding = values(
                    part.stream().map(Entry::value).filter(Objects::nonNull).toList(), sink);
            if (oddity != Oddity.NULL_COUNT_OF_MINUS_ONE) {
                return Page.v1(
                        part.size(),
                        encoding,
                        oddity == Oddity.BIT_PACKED_LEVELS ? Encoding.BIT_PACKED : Encoding.RLE,
                        sink.toArray());
            }
            int rows =
                    (int) part.stream().filter(entry -> entry.repetition() == 0).count();
            return new Page(
                    PageHeader.dataV2(
                            sink.size(),
                            sink.size(),
                            part.size(),
                            encoding,
                            -1,
                            rows,
                            repetitionEnd,
                            definitionEnd - repetitionEnd,
                            false),
                    sink.toArray());
        }

        /** Returns where they end. */
        private int levels(int[] levels, int max, ByteSink sink) {
            int width = HybridEncoder.width(max);
            if (max == 0) {
                return sink.size();
            } else if (oddity == Oddity.BIT_PACKED_LEVELS) {
                byte[] packed = new byte[(levels.length * width + 7) / 8];
                for (int bit = 0; bit < levels.length * width; bit++) {
                    packed[bit / 8] |= (byte) ((levels[bit / width] >> (width - 1 - bit % width) & 1) << (7 - bit % 8));
                }
                sink.put(packed, 0, packed.length);
            } else if (oddity == Oddity.NULL_COUNT_OF_MINUS_ONE) {
                HybridEncoder.encode(levels, levels.length, width, sink);
            } else {
                int begin = sink.beginLength();
                HybridEncoder.encode(levels, levels.length, width, sink);
                sink.endLength(begin);
            }
            return sink.size();
        }

        private Encoding values(List<String> values, ByteSink sink) {
            if (oddity == Oddity.PREFIX_ACROSS_PAGES) {
                prefixed(values, sink);
                return Encoding.DELTA_BYTE_ARRAY;
            } else if (oddity == Oddity.DICTIONARY_COMES_BACK && random.nextBoolean()) {
                int[] page = values.stream()
                        .mapToInt(value -> ids.computeIfAbsent(value, key -> ids.size()))
                        .toArray();
                // Often wider than the ids need.
                int width = random.nextInt(HybridEncoder.width(ids.size()), 33);
                sink.putByte(width);
                HybridEncoder.encode(page, page.length, width, sink);
                return Encoding.RLE_DICTIONARY;
            }
            plain(values, sink);
            return Encoding.PLAIN;
        }

        private void prefixed(List<String> values, ByteSink sink) {
            long[] prefixes = new long[values.size()];
            long[] lengths = new long[values.size()];
            StringBuilder suffixes = new StringBuilder();
            for (int i = 0; i < values.size(); i++) {
                String value = values.get(i);
                int shared = value.equals(previous)
                        ? value.length()
                        : Arrays.mismatch(value.toCharArray(), previous.toCharArray());
                prefixes[i] = shared;
                lengths[i] = value.length() - prefixes[i];
                suffixes.append(value, shared, value.length());
                previous = value;
            }
            DeltaEncoder.encode(prefixes, prefixes.length, 4, sink);
            DeltaEncoder.encode(lengths, lengths.length, 4, sink);
            sink.put(suffixes.toString().getBytes(ISO_8859_1), 0, suffixes.length());
        }

        private static void plain(Iterable<String> values, ByteSink sink) {
            for (String value : values) {
                sink.putNumber(value.length(), 4);
                sink.put(value.getBytes(ISO_8859_1), 0, value.length());
            }
        }
    }
}
