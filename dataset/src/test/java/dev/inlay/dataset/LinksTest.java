package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.keys;
import static dev.inlay.dataset.Fixtures.range;
import static dev.inlay.dataset.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LinksTest {
    @TempDir
    Path folder;

    private Path all;
    private Path part;

    @BeforeEach
    void writeTwoFiles() throws IOException {
        all = folder.resolve("all");
        part = Files.createDirectory(folder.resolve("part"));
        byK(Storage.of(all), SaveMode.APPEND).maxRowsPerFile(2).writeAll(Row.class, rows(0, 4, "a"));
    }

    private Path firstFile() throws IOException {
        return all.resolve(Fixtures.files(Storage.of(all)).get(0).key());
    }

    @ParameterizedTest
    @EnumSource(names = {"OVERWRITE", "OVERWRITE_PARTITIONS"})
    void anOverwriteDeletesNothingThroughALinkedFolder(SaveMode mode) throws IOException {
        Files.createSymbolicLink(part.resolve("k=a"), all.resolve("k=a"));
        assertThatThrownBy(() -> byK(Storage.of(part), mode).writeAll(Row.class, rows(8, 9, "a")))
                .hasMessageContainingAll("k=a", "is a link");
        assertThat(ids(Storage.of(all))).isEqualTo(range(0, 4));
        assertThat(ids(Storage.of(part))).isEqualTo(range(0, 4));
    }

    @Test
    void anOverwriteOfALinkedFileRemovesOnlyTheLink() throws IOException {
        Files.createSymbolicLink(part.resolve("old.parquet"), firstFile());
        byK(Storage.of(part), SaveMode.OVERWRITE).writeAll(Row.class, rows(8, 9, "a"));
        assertThat(ids(Storage.of(all))).isEqualTo(range(0, 4));
        assertThat(ids(Storage.of(part))).containsExactly(8L);
    }

    @Test
    void aCompactionNeverStoresAFileTwiceThatALinkNamesAgain() throws IOException {
        List<String> before = keys(Storage.of(all));
        for (Path named : List.of(all.resolve("k=a"), firstFile())) {
            Path link = Files.createSymbolicLink(named.resolveSibling("latest"), named);
            assertThatThrownBy(() -> Compaction.of(all).run()).hasMessageContainingAll("latest", "same file");
            Files.delete(link);
        }
        assertThat(keys(Storage.of(all))).isEqualTo(before);
        assertThat(Compaction.of(all).run().newFiles()).isEqualTo(1);
        assertThat(ids(Storage.of(all))).isEqualTo(range(0, 4));
    }

    @Test
    void aLinkToNothingIsCalledThat() throws IOException {
        Files.createSymbolicLink(all.resolve("k=a/gone.parquet"), folder.resolve("nothing"));
        assertThatThrownBy(() -> Dataset.open(all)).hasMessageContainingAll("gone.parquet", "link to nothing");
    }
}
