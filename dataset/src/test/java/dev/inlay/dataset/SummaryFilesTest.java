package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.leftovers;
import static dev.inlay.dataset.Fixtures.putId;
import static dev.inlay.dataset.Fixtures.putText;
import static dev.inlay.dataset.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code _metadata} and {@code _common_metadata} never outlive what they describe. */
class SummaryFilesTest {
    private static final List<String> SUMMARIES =
            List.of("_common_metadata", "_metadata", "k=a/_metadata", "k=b/_metadata");

    @TempDir
    Path folder;

    private Storage storage;

    @BeforeEach
    void write() throws IOException {
        storage = Storage.of(folder);
        byK(storage, SaveMode.APPEND).maxRowsPerFile(1).writeAll(Row.class, rows(0, 3, "a", "b"));
        for (String key : SUMMARIES) {
            putId(storage, key, 0);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "OVERWRITE_PARTITIONS"})
    void aWriteRemovesThoseOfItsFoldersAndAbove(SaveMode mode) throws IOException {
        byK(storage, mode).writeAll(Row.class, rows(3, 4, "a"));
        assertThat(leftovers(storage)).containsExactly("k=b/_metadata");
    }

    @Test
    void anOverwriteRemovesAll() throws IOException {
        byK(storage, SaveMode.OVERWRITE).writeAll(Row.class, rows(3, 4, "a"));
        assertThat(leftovers(storage)).isEmpty();
    }

    @Test
    void aCompactionOfTheRootRemovesThem() throws IOException {
        Compaction.of(folder).run();
        assertThat(leftovers(storage)).containsExactly("k=b/_metadata");
    }

    @Test
    void aCompactionOfOnePartitionRemovesThoseOfTheWholeDataset() throws IOException {
        Compaction.of(folder.resolve("k=a")).run();
        assertThat(leftovers(storage)).containsExactly("k=a/_SUCCESS", "k=b/_metadata");
    }

    @Test
    void theyStayIfNothingChangesOrTheyAreNotParquet() throws IOException {
        byK(storage, SaveMode.IGNORE).writeAll(Row.class, rows(3, 4, "a"));
        Compaction.of(folder).targetFileSize(2).run();
        assertThat(leftovers(storage)).isEqualTo(SUMMARIES);

        putText(storage, "_metadata", "{\"owner\": \"sales\"}");
        Compaction.of(folder).run();
        assertThat(leftovers(storage)).containsExactly("_metadata", "k=b/_metadata");
    }
}
