package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.files;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.CommitConflictException;
import dev.inlay.io.Storage;
import dev.inlay.reader.ReadOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes that replace some of a folder's files. */
class ReplacingTest {
    @TempDir
    Path lake;

    private Storage storage;

    /** Ids 0 and 3 in a, 1 and 4 in b, 2 and 5 in c. */
    @BeforeEach
    void writeThreePartitions() throws IOException {
        storage = Storage.of(lake);
        byK(storage, SaveMode.OVERWRITE).writeAll(Row.class, rows(0, 6, "a", "b", "c"));
    }

    private void replace(Dataset read, Row... rows) throws IOException {
        DatasetWriter.to(lake).partitionBy("k").replacing(read).writeAll(Row.class, List.of(rows));
    }

    @Test
    void aModeAndReplacingExcludeEachOther() throws IOException {
        try (Dataset read = Dataset.open(lake)) {
            for (SaveMode mode : SaveMode.values()) {
                assertThatThrownBy(() -> byK(storage, mode).replacing(read))
                        .isInstanceOf(IllegalArgumentException.class);
                assertThatThrownBy(() -> DatasetWriter.to(lake).replacing(read).mode(mode))
                        .isInstanceOf(IllegalArgumentException.class);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"glob", "deep glob", "list", "keys", "folder", "relative"})
    void justTheListedFilesGo(String kind) throws IOException {
        String key = files(storage).get(1).key();
        FileSet chosen = switch (kind) {
            case "glob" -> FileSet.glob(lake + "/k=[b]/*");
            case "deep glob" -> FileSet.glob(lake + "/k=b/*.parquet");
            case "list" -> FileSet.of(List.of(lake.resolve(key)));
            case "keys" -> FileSet.of(storage, List.of(key));
            case "folder" -> FileSet.of(lake.resolve("k=b"));
            default -> FileSet.of(Path.of("").toAbsolutePath().relativize(lake.resolve("k=b")));
        };
        try (Dataset read = Dataset.open(chosen, ReadOptions.defaults())) {
            byK(storage, SaveMode.APPEND).writeAll(Row.class, rows(6, 7, "b"));
            replace(read, new Row(9, "b"));
            assertThat(ids(storage)).containsExactly(0L, 2L, 3L, 5L, 6L, 9L);

            assertThatThrownBy(() -> replace(read, new Row(10, "b"))).isInstanceOf(CommitConflictException.class);
        }
    }

    @Test
    void withoutRowsTheyAreOnlyRemoved() throws IOException {
        try (Dataset read = Dataset.open(lake + "/k={a,b}/*")) {
            replace(read);
        }
        assertThat(files(storage)).hasSize(1);
        assertThat(ids(storage)).containsExactly(2L, 5L);
    }

    @Test
    void filesOfAnotherFolderAreRefused(@TempDir Path other) throws IOException {
        DatasetWriter.to(other).writeAll(Row.class, rows(0, 1, "a"));
        try (Dataset read = Dataset.open(other)) {
            assertThatThrownBy(() -> replace(read, new Row(9, "b"))).hasMessageContaining("is not in");
        }
        assertThat(ids(storage)).hasSize(6);
    }
}
