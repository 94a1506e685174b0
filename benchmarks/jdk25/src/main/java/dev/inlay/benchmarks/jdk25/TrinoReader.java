package dev.inlay.benchmarks.jdk25;

import static org.joda.time.DateTimeZone.UTC;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.engines.Condition;
import dev.inlay.benchmarks.engines.Condition.Between;
import dev.inlay.benchmarks.engines.Condition.Equal;
import dev.inlay.benchmarks.engines.Query;
import dev.inlay.benchmarks.engines.Reader;
import dev.inlay.schema.Field;
import io.airlift.compress.v3.zstd.ZstdNativeDecompressor;
import io.airlift.slice.Slices;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.AbstractParquetDataSource;
import io.trino.parquet.Column;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.ParquetTypeUtils;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.parquet.predicate.PredicateUtils;
import io.trino.parquet.predicate.TupleDomainParquetPredicate;
import io.trino.parquet.reader.MetadataReader;
import io.trino.parquet.reader.ParquetReader;
import io.trino.parquet.reader.RowGroupInfo;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.schema.MessageType;

/** Trino's reader, which has one thread, pruning by statistics, dictionaries, bloom filters and page indexes. */
public final class TrinoReader implements Reader {
    private static final ParquetReaderOptions OPTIONS = ParquetReaderOptions.builder()
            .withVectorizedDecodingEnabled(true)
            .withUseColumnIndex(true)
            .withBloomFilter(true)
            .build();

    /** The default of Trino's Hive connector. */
    private static final int DOMAIN_COMPACTION_THRESHOLD = 1000;

    @Override
    public Operation read(Path file, Query query) {
        if (!ZstdNativeDecompressor.isEnabled()) {
            System.err.println("Trino's native codecs do not load here, so it runs slower than it can");
        }
        return () -> scan(file, query);
    }

    private static Checksum scan(Path file, Query query) throws IOException {
        try (ParquetDataSource source = new FileSource(file, FileChannel.open(file));
                ParquetReader reader = open(source, query)) {
            TrinoPages pages = new TrinoPages(query);
            for (SourcePage page = reader.nextPage(); page != null; page = reader.nextPage()) {
                pages.add(page);
            }
            return pages.checksum();
        }
    }

    private static ParquetReader open(ParquetDataSource source, Query query) throws IOException {
        ParquetMetadata footer = MetadataReader.readFooter(source, OPTIONS, Optional.empty(), Optional.empty());
        MessageType stored = footer.getFileMetaData().getSchema();
        List<Field> fields = query.touched();
        MessageType requested = new MessageType(
                stored.getName(),
                fields.stream().map(field -> stored.getType(field.name())).toList());
        MessageColumnIO io = ParquetTypeUtils.getColumnIO(stored, requested);
        List<Column> columns = new ArrayList<>();
        for (Field field : fields) {
            columns.add(new Column(
                    field.name(),
                    ParquetTypeUtils.constructField(TrinoTypes.of(field), io.getChild(field.name()))
                            .orElseThrow()));
        }

        Map<List<String>, ColumnDescriptor> descriptors = ParquetTypeUtils.getDescriptors(stored, requested);
        Map<ColumnDescriptor, Domain> domains = new HashMap<>();
        for (Condition condition : query.where()) {
            domains.put(descriptors.get(List.of(condition.field().name())), domain(condition));
        }
        TupleDomain<ColumnDescriptor> filter = TupleDomain.withColumnDomains(domains);
        TupleDomainParquetPredicate predicate = PredicateUtils.buildPredicate(requested, filter, descriptors, UTC);
        List<RowGroupInfo> rowGroups = PredicateUtils.getFilteredRowGroups(
                0,
                source.getEstimatedSize(),
                source,
                footer,
                List.of(filter),
                List.of(predicate),
                descriptors,
                UTC,
                DOMAIN_COMPACTION_THRESHOLD,
                OPTIONS);
        return new ParquetReader(
                Optional.ofNullable(footer.getFileMetaData().getCreatedBy()),
                columns,
                false,
                rowGroups,
                source,
                UTC,
                AggregatedMemoryContext.newSimpleAggregatedMemoryContext(),
                OPTIONS,
                IllegalStateException::new,
                filter.isAll() ? Optional.empty() : Optional.of(predicate),
                Optional.empty(),
                Optional.empty());
    }

    private static Domain domain(Condition condition) {
        Type type = TrinoTypes.of(condition.field());
        return switch (condition) {
            case Equal equal -> Domain.singleValue(type, Slices.utf8Slice(equal.text()));
            case Between range ->
                Domain.create(ValueSet.ofRanges(Range.range(type, range.min(), true, range.max(), true)), false);
        };
    }

    private static final class FileSource extends AbstractParquetDataSource {
        /** The JDK reads through a direct buffer, which stays in the cache if it is this small. */
        private static final int STEP = 128 << 10;

        private final FileChannel file;

        FileSource(Path path, FileChannel file) throws IOException {
            super(new ParquetDataSourceId(path.toString()), file.size(), OPTIONS);
            this.file = file;
        }

        @Override
        protected void readInternal(long position, byte[] buffer, int offset, int length) throws IOException {
            for (int done = 0; done < length; ) {
                int count = file.read(
                        ByteBuffer.wrap(buffer, offset + done, Math.min(length - done, STEP)), position + done);
                if (count < 0) {
                    throw new EOFException(getId() + " ends before " + (position + length));
                }
                done += count;
            }
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
