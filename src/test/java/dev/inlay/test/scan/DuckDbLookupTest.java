package dev.inlay.test.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.Scan;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Key lookups in DuckDB's files, which have no page index and one page for each chunk. */
class DuckDbLookupTest {
    private static final int GROUP = 40_960;

    @Test
    void aKeyIsFoundInTheStartOfItsPagesAndAgainFurtherOn(@TempDir Path folder) throws IOException, SQLException {
        Path file = folder.resolve("keys.parquet");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            // The key 100 occurs a second time, far from where its order would put it.
            statement.execute("COPY (SELECT if(i = 30000, 100, i) AS id, i || '-' || md5(i::TEXT) AS text FROM range("
                    + 5 * GROUP + ") t(i)) TO '" + file + "' (COMPRESSION zstd, ROW_GROUP_SIZE " + GROUP + ")");
        }
        try (ParquetReader reader = ParquetReader.open(file)) {
            Scan texts = reader.scan().select("text");
            List<Map<String, Object>> all = Tables.rows(texts.limit(GROUP));
            assertThat(Tables.rows(texts.where("id = 100"))).containsExactly(all.get(100), all.get(30_000));
            assertThat(Tables.rows(texts.where("id = 5000"))).containsExactly(all.get(5000));
            try (BatchReader batches = texts.where("id = 5000").batches()) {
                batches.forEach(batch -> {});
                assertThat(batches.report().bytesRead())
                        .isLessThan(reader.metadata().rowGroups().get(0).compressedSize() / 2);
            }
        }
    }
}
