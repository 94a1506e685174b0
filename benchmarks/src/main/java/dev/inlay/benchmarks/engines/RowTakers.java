package dev.inlay.benchmarks.engines;

import static java.util.stream.Collectors.joining;

import dev.inlay.benchmarks.cases.Checksum;
import dev.inlay.reader.ParquetReader;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.parquet.filter2.columnindex.RowRanges;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;

/** The way of each engine on this class path to get rows by their numbers. */
public final class RowTakers {
    private RowTakers() {}

    public static RowTaker inlay(Path file, Query query) throws IOException {
        ParquetReader reader = ParquetReader.open(file);
        return new RowTaker() {
            @Override
            public Checksum take(long[] rows) throws IOException {
                return InlayReader.read(reader.scan().take(rows), query);
            }

            @Override
            public void close() throws IOException {
                reader.close();
            }
        };
    }

    /** A filter on {@code file_row_number}, by which it skips row groups. Its caches of footers and bytes are on. */
    public static RowTaker duckDb(Path file, Query query) throws SQLException {
        Connection connection = DuckDb.connect();
        DuckDb.execute(connection, "SET parquet_metadata_cache = true");
        DuckDb.execute(connection, "SET enable_external_file_cache = true");
        return new RowTaker() {
            @Override
            public Checksum take(long[] rows) throws SQLException {
                String numbers = LongStream.of(rows).mapToObj(Long::toString).collect(joining(", "));
                return DuckDb.checksumWhere(connection, file, query, "file_row_number IN (" + numbers + ")");
            }

            @Override
            public void close() throws SQLException {
                connection.close();
            }
        };
    }

    /** Row ranges, by which it skips pages. It keeps their indexes. */
    public static RowTaker parquetJava(Path file, Query query) throws IOException {
        ParquetFileReader reader = ParquetJavaReader.open(file);
        FileMetaData footer = reader.getFileMetaData();
        return new RowTaker() {
            @Override
            public Checksum take(long[] rows) throws IOException {
                List<Checksum> parts = new ArrayList<>();
                for (int group = 0, next = 0; next < rows.length; group++) {
                    BlockMetaData block = reader.getRowGroups().get(group);
                    RowRanges.Builder ranges = RowRanges.builder();
                    int first = next;
                    for (; next < rows.length && rows[next] < block.getRowIndexOffset() + block.getRowCount(); next++) {
                        ranges.addSelectedRow(rows[next] - block.getRowIndexOffset());
                    }
                    if (next > first) {
                        // It gives another row's values for a last row that is alone in its page, so one more is
                        // selected.
                        ranges.addSelectedRow(rows[next - 1] + 1 - block.getRowIndexOffset());
                        parts.add(ParquetJavaReader.sum(
                                reader.readFilteredRowGroup(group, ranges.build()),
                                next - first,
                                footer.getSchema(),
                                footer.getCreatedBy()));
                    }
                }
                return Checksum.sum(parts);
            }

            @Override
            public void close() throws IOException {
                reader.close();
            }
        };
    }

    /** A slice for each row, which it pushes down to the row group. It has no reader that stays open. */
    public static RowTaker polars(Path file, Query query) throws IOException {
        Polars polars = new Polars();
        polars.chooseEngineFor(Polars.sums(slices(file, new long[] {1, 500_000, 1_000_000}), query));
        return new RowTaker() {
            @Override
            public Checksum take(long[] rows) throws IOException {
                return Polars.checksum(polars.collect(Polars.sums(slices(file, rows), query)), query);
            }

            @Override
            public void close() throws IOException {
                polars.close();
            }
        };
    }

    private static String slices(Path file, long[] rows) {
        return LongStream.of(rows)
                .mapToObj(row -> Polars.scan(file) + ".slice(" + row + ", 1)")
                .collect(joining(", ", "pl.concat([", "])"));
    }
}
