package dev.inlay.spark;

import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.RecordReaderIterator;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import scala.Function1;
import scala.collection.Iterator;

/**
 * What a query wants of each file. It is made on the driver, and travels to every task.
 *
 * @param columnar whether Spark takes batches, or else rows
 */
record ReadRequest(
        StructType wanted,
        StructType partitions,
        List<Filter> filters,
        boolean caseSensitive,
        boolean columnar,
        int batchRows,
        String datetimeRebaseMode,
        String int96RebaseMode,
        Broadcast<SerializableConfiguration> hadoop)
        implements Function1<PartitionedFile, Iterator<InternalRow>>, Serializable {
    /** Spark declares rows, and casts each to a batch where it asked for those. */
    @Override
    @SuppressWarnings("unchecked")
    public Iterator<InternalRow> apply(PartitionedFile range) {
        try {
            return (Iterator<InternalRow>) (Iterator<?>) new RecordReaderIterator<>(open(range));
        } catch (IOException | RuntimeException e) {
            throw CheckedExceptions.ofRead(e);
        }
    }

    private RangeReader open(PartitionedFile range) throws IOException {
        ParquetReader file = ParquetReader.open(
                new HadoopInputFile(
                        range.toPath(), range.fileSize(), hadoop.value().value()),
                ReadOptions.defaults().withThreads(1).withBatchRows(batchRows));
        try {
            Schema schema = new ReadSchema(caseSensitive).fit(wanted, file.schema());
            // Spark's settings and its own tables decide what is rebased, in TimeConversion.
            Scan rows = file.withoutRebasing()
                    .scan(range.start(), range.start() + range.length())
                    .as(schema);
            return new RangeReader(
                    this, file, new PushedFilters(wanted, schema).applyTo(rows, filters), range.partitionValues());
        } catch (Throwable failure) {
            try (file) {
                throw failure;
            }
        }
    }
}
