package dev.inlay.benchmarks.jdk25;

import static org.joda.time.DateTimeZone.UTC;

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
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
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

/** Opens Trino's reader, which prunes by statistics, dictionaries, bloom filters and page indexes. */
final class TrinoFile {
    private static final ParquetReaderOptions OPTIONS = ParquetReaderOptions.builder()
            .withVectorizedDecodingEnabled(true)
            .withUseColumnIndex(true)
            .withBloomFilter(true)
            .build();

    /** The default of Trino's Hive connector. */
    private static final int DOMAIN_COMPACTION_THRESHOLD = 1000;

    private TrinoFile() {}

    static ParquetDataSource source(Path file) throws IOException {
        return new FileSource(file, FileChannel.open(file));
    }

    /** @param types the columns to read, in order */
    static ParquetReader reader(ParquetDataSource source, Map<String, Type> types, Map<String, Domain> conditions)
            throws IOException {
        ParquetMetadata footer = MetadataReader.readFooter(source, OPTIONS, Optional.empty(), Optional.empty());
        MessageType stored = footer.getFileMetaData().getSchema();
        List<org.apache.parquet.schema.Type> fields = new ArrayList<>();
        for (String name : types.keySet()) {
            fields.add(stored.getType(name));
        }
        MessageType requested = new MessageType(stored.getName(), fields);
        List<Column> columns = columns(stored, requested, types);

        Map<List<String>, ColumnDescriptor> descriptors = ParquetTypeUtils.getDescriptors(stored, requested);
        Map<ColumnDescriptor, Domain> domains = new HashMap<>();
        for (Map.Entry<String, Domain> condition : conditions.entrySet()) {
            domains.put(descriptors.get(List.of(condition.getKey())), condition.getValue());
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

    static List<Column> columns(MessageType stored, MessageType requested, Map<String, Type> types) {
        MessageColumnIO io = ParquetTypeUtils.getColumnIO(stored, requested);
        List<Column> columns = new ArrayList<>();
        for (Map.Entry<String, Type> column : types.entrySet()) {
            String name = column.getKey();
            columns.add(new Column(
                    name,
                    ParquetTypeUtils.constructField(column.getValue(), io.getChild(name))
                            .orElseThrow()));
        }
        return columns;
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
