package dev.inlay.spark;

import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * {@code format("inlay")}. It extends Spark's Parquet format because the optimizer prunes nested columns for no other,
 * and so that both infer the same schemas. What {@link Coverage} leaves out is done by that format.
 */
public final class InlayFileFormat extends ParquetFileFormat {
    private static final long serialVersionUID = 1;

    /** For Spark's service loader. */
    public InlayFileFormat() {}

    @Override
    public String shortName() {
        return "inlay";
    }

    @Override
    public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
            SparkSession session,
            StructType dataSchema,
            StructType partitionSchema,
            StructType requiredSchema,
            Seq<Filter> filters,
            Map<String, String> options,
            Configuration hadoopConf) {
        SQLConf conf = getSqlConf(session);
        if (!Coverage.reads(requiredSchema, conf, hadoopConf)) {
            return super.buildReaderWithPartitionValues(
                    session, dataSchema, partitionSchema, requiredSchema, filters, options, hadoopConf);
        }
        ParquetOptions parquet = new ParquetOptions(options, conf);
        return new ReadRequest(
                requiredSchema,
                partitionSchema,
                conf.parquetFilterPushDown() ? List.copyOf(CollectionConverters.asJava(filters)) : List.of(),
                conf.caseSensitiveAnalysis(),
                options.get(FileFormat.OPTION_RETURNING_BATCH()).contains("true"),
                conf.parquetVectorizedReaderBatchSize(),
                parquet.datetimeRebaseModeInRead(),
                parquet.int96RebaseModeInRead(),
                SerializableConfiguration.broadcast(session.sparkContext(), hadoopConf));
    }

    /** Generated code must take any vector, since which reader runs depends on more than Spark passes here. */
    @Override
    public Option<Seq<String>> vectorTypes(StructType requiredSchema, StructType partitionSchema, SQLConf conf) {
        return Option.empty();
    }

    @Override
    public OutputWriterFactory prepareWrite(
            SparkSession session, Job job, Map<String, String> options, StructType dataSchema) {
        // This also sets up the job's committer, and puts the codec into its configuration.
        OutputWriterFactory builtIn = super.prepareWrite(session, job, options, dataSchema);
        return Coverage.writes(dataSchema, getSqlConf(session), options, job.getConfiguration())
                ? new WriteRequest(builtIn)
                : builtIn;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof InlayFileFormat;
    }

    @Override
    public int hashCode() {
        return InlayFileFormat.class.hashCode();
    }

    @Override
    public String toString() {
        return "Inlay";
    }
}
