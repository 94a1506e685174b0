package dev.inlay.benchmarks.jdk25;

import static io.trino.spi.type.BigintType.BIGINT;
import static java.util.stream.Collectors.toSet;
import static org.joda.time.DateTimeZone.UTC;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.RowTaker;
import io.airlift.units.DataSize;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.Column;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.ParquetTypeUtils;
import io.trino.parquet.metadata.BlockMetadata;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.parquet.metadata.PrunedBlockMetadata;
import io.trino.parquet.predicate.PredicateUtils;
import io.trino.parquet.reader.MetadataReader;
import io.trino.parquet.reader.ParquetReader;
import io.trino.parquet.reader.RowGroupInfo;
import io.trino.parquet.reader.TrinoColumnIndexStore;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.column.columnindex.BoundaryOrder;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.ColumnIndexBuilder;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexStore;
import org.apache.parquet.schema.MessageType;

/**
 * Trino skips pages only by a filter. So it is given a column index of the first column whose bounds are the numbers of
 * the pages, and a filter on those. It then decodes only the short batches that hold the rows. The file must be one row
 * group that starts with a 64-bit integer.
 */
public final class TrinoRowTaker implements RowTaker.Opener {
    private static final ParquetReaderOptions OPTIONS = ParquetReaderOptions.builder()
            .withVectorizedDecodingEnabled(true)
            .withMaxReadBlockRowCount(1024)
            .withMaxMergeDistance(DataSize.ofBytes(0))
            .build();

    @Override
    public RowTaker open(Path file, Query query) throws IOException {
        return new OpenFile(TrinoFile.source(file), query);
    }

    private static final class OpenFile implements RowTaker, ColumnIndexStore {
        private final ParquetDataSource source;
        private final Query query;
        private final ParquetMetadata footer;
        private final MessageType schema;
        private final List<Column> columns;
        private final Map<List<String>, ColumnDescriptor> descriptors;
        private final PrunedBlockMetadata rowGroup;
        private final ColumnIndexStore stored;
        private final ColumnDescriptor first;
        private final OffsetIndex pages;
        private final ColumnIndex pageNumbers;

        OpenFile(ParquetDataSource source, Query query) throws IOException {
            this.source = source;
            this.query = query;
            footer = MetadataReader.readFooter(source, OPTIONS, Optional.empty(), Optional.empty());
            schema = footer.getFileMetaData().getSchema();
            Map<String, Type> types = new LinkedHashMap<>();
            query.select().forEach(field -> types.put(field.name(), TrinoTypes.of(field)));
            columns = TrinoFile.columns(schema, schema, types);
            descriptors = ParquetTypeUtils.getDescriptors(schema, schema);
            BlockMetadata block = footer.getBlocks().getFirst();
            rowGroup = PrunedBlockMetadata.createPrunedColumnsMetadata(block, source.getId(), descriptors);
            Set<ColumnPath> paths =
                    schema.getPaths().stream().map(ColumnPath::get).collect(toSet());
            stored = new TrinoColumnIndexStore(source, block, paths, Set.of(), Optional.empty());
            first = schema.getColumns().getFirst();
            pages = stored.getOffsetIndex(ColumnPath.get(first.getPath()));
            List<ByteBuffer> numbers = IntStream.range(0, pages.getPageCount())
                    .mapToObj(page -> ByteBuffer.allocate(Long.BYTES)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .putLong(0, page))
                    .toList();
            pageNumbers = ColumnIndexBuilder.build(
                    first.getPrimitiveType(),
                    BoundaryOrder.ASCENDING,
                    Collections.nCopies(numbers.size(), false),
                    Collections.nCopies(numbers.size(), 0L),
                    numbers,
                    numbers);
        }

        @Override
        public ColumnIndex getColumnIndex(ColumnPath column) {
            return pageNumbers;
        }

        @Override
        public OffsetIndex getOffsetIndex(ColumnPath column) {
            return stored.getOffsetIndex(column);
        }

        @Override
        public Checksum take(long[] rows) throws IOException {
            List<Long> wanted = new ArrayList<>();
            long[] amongWanted = new long[rows.length];
            long before = 0;
            for (int page = 0, next = 0; next < rows.length; page++) {
                long start = pages.getFirstRowIndex(page);
                long end = pages.getLastRowIndex(page, rowGroup.getRowCount()) + 1;
                if (rows[next] < end) {
                    for (; next < rows.length && rows[next] < end; next++) {
                        amongWanted[next] = before + rows[next] - start;
                    }
                    wanted.add((long) page);
                    before += end - start;
                }
            }
            return sum(reader(wanted), amongWanted);
        }

        /** The reader is not closed, since that would close the file. */
        private ParquetReader reader(List<Long> wantedPages) throws IOException {
            TupleDomain<ColumnDescriptor> filter =
                    TupleDomain.withColumnDomains(Map.of(first, Domain.multipleValues(BIGINT, wantedPages)));
            return new ParquetReader(
                    Optional.ofNullable(footer.getFileMetaData().getCreatedBy()),
                    columns,
                    false,
                    List.of(new RowGroupInfo(rowGroup, 0, Optional.of(this))),
                    source,
                    UTC,
                    AggregatedMemoryContext.newSimpleAggregatedMemoryContext(),
                    OPTIONS,
                    IllegalStateException::new,
                    Optional.of(PredicateUtils.buildPredicate(schema, filter, descriptors, UTC)),
                    Optional.empty(),
                    Optional.empty());
        }

        private Checksum sum(ParquetReader reader, long[] positions) throws IOException {
            TrinoPages sums = new TrinoPages(query);
            long start = 0;
            for (int next = 0; next < positions.length; ) {
                SourcePage batch = reader.nextPage();
                long end = start + batch.getPositionCount();
                for (; next < positions.length && positions[next] < end; next++) {
                    sums.add(SourcePage.create(batch.getPage().getSingleValuePage((int) (positions[next] - start))));
                }
                start = end;
            }
            return sums.checksum();
        }

        @Override
        public void close() throws IOException {
            source.close();
        }
    }
}
