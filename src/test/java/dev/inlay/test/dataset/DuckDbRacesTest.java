package dev.inlay.test.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.io.CommitConflictException;
import dev.inlay.writer.RecordWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a writer loses, it throws the one type for that, and DuckDB sees none of its rows. */
class DuckDbRacesTest {
    record Row(long id) {}

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"another overwrite", "a lock taken over", "staged files cleared"})
    void aLoserLeavesTheWinnersRows(String cause) throws Exception {
        DatasetWriter overwrite = DatasetWriter.to(folder).mode(SaveMode.OVERWRITE);
        overwrite.writeAll(Row.class, List.of(new Row(1)));
        try (RecordWriter<Row> loser = overwrite.maxRowsPerFile(100).records(Row.class)) {
            for (int i = 0; i < 10_000; i++) {
                loser.write(new Row(2));
            }
            switch (cause) {
                case "another overwrite" -> overwrite.writeAll(Row.class, List.of(new Row(1)));
                case "a lock taken over" -> delete(".*\\.lock");
                default -> delete("0");
            }
            assertThatThrownBy(loser::commit).isInstanceOf(CommitConflictException.class);
        }
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement();
                ResultSet ids = statement.executeQuery(
                        "SELECT list(id)::TEXT FROM read_parquet('" + folder + "/**/*.parquet')")) {
            ids.next();
            assertThat(ids.getString(1)).isEqualTo("[1]");
        }
    }

    private void delete(String name) throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("_inlay"))) {
            Files.delete(files.filter(file -> file.getFileName().toString().matches(name))
                    .findAny()
                    .orElseThrow());
        }
    }
}
