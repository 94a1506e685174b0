package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.engines.ParquetJavaWriter;
import dev.inlay.benchmarks.tables.Table;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Writes input files with parquet-java. It is apart from {@link Inputs} because Trino's class path cannot load it. */
final class ParquetJavaLayouts {
    private static final int GROUP_ROWS = 500_000;

    private ParquetJavaLayouts() {}

    static void write(Table table, FileLayout layout, Path file) throws IOException {
        ParquetProperties.Builder properties = ParquetProperties.builder();
        if (layout == FileLayout.GROUPED || layout == FileLayout.BLOOM) {
            properties.withRowGroupRowCountLimit(GROUP_ROWS);
        }
        if (layout == FileLayout.BATCHED) {
            properties.withRowGroupRowCountLimit(table.batchRows());
        }
        if (layout == FileLayout.BLOOM) {
            properties.withBloomFilterNDV(table.schema().field(0).name(), GROUP_ROWS);
        }
        if (layout == FileLayout.DELTA || layout == FileLayout.SPLIT) {
            properties
                    .withWriterVersion(ParquetProperties.WriterVersion.PARQUET_2_0)
                    .withDictionaryEncoding(false)
                    .withByteStreamSplitEncoding(layout == FileLayout.SPLIT);
        }
        CompressionCodecName codec = switch (layout) {
            case SNAPPY -> CompressionCodecName.SNAPPY;
            case NONE -> CompressionCodecName.UNCOMPRESSED;
            default -> CompressionCodecName.ZSTD;
        };
        new ParquetJavaWriter(codec, properties.build(), Long.MAX_VALUE).writeBatches(table.schema(), table, file);
    }
}
