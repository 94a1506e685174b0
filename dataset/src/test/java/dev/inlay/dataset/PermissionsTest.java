package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.byK;
import static dev.inlay.dataset.Fixtures.files;
import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.keys;
import static dev.inlay.dataset.Fixtures.range;
import static dev.inlay.dataset.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.inlay.dataset.Fixtures.Row;
import dev.inlay.dataset.Mount.Lacks;
import dev.inlay.io.FilePermissions;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RecordWriter;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@DisabledOnOs(OS.WINDOWS)
class PermissionsTest {
    private static final String PRIVATE = "rw-------";

    @TempDir
    Path folder;

    private Storage lake;

    @BeforeEach
    void writeTwoFilesInEachOfTwoPartitions() throws IOException {
        lake = Storage.of(folder);
        byK(lake, SaveMode.APPEND).maxRowsPerFile(1).writeAll(Row.class, rows(0, 4, "a", "b"));
    }

    private List<Path> paths(String prefix) throws IOException {
        return files(lake).stream()
                .filter(file -> file.key().startsWith(prefix))
                .map(file -> folder.resolve(file.key()))
                .toList();
    }

    private static void chmod(List<Path> files, String mode) throws IOException {
        for (Path file : files) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
        }
    }

    /** Only the superuser may give files away. */
    private static void give(List<Path> files, String attribute, int id) throws IOException {
        assumeTrue("root".equals(System.getProperty("user.name")));
        for (Path file : files) {
            Files.setAttribute(file, attribute, id);
        }
    }

    private static List<String> modes(List<Path> files) throws IOException {
        List<String> modes = new ArrayList<>();
        for (Path file : files) {
            modes.add(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        }
        return modes;
    }

    @Test
    void aCompactionKeepsTheStrictestOfEachPartition() throws IOException {
        chmod(paths("k=a"), "rw-r-----");
        chmod(paths("k=a").subList(0, 1), "r--r--r--");
        chmod(paths("k=b"), "rw-rw-r--");
        Compaction.of(folder).run();
        assertThat(modes(paths(""))).containsExactly("r--r-----", "rw-rw-r--");
    }

    @Test
    void aWideningAppendKeepsThoseOfTheFilesThatItRewrites(@TempDir Path other) throws IOException {
        Storage narrow = Storage.of(other);
        Fixtures.putFile(narrow, "k=a/old", "required int32 id;", 1);
        Fixtures.putFile(narrow, "k=b/old", "required int32 id;", 2);
        chmod(List.of(other.resolve("k=a/old")), PRIVATE);
        chmod(List.of(other.resolve("k=b/old")), "rw-rw-rw-");
        byK(narrow, SaveMode.APPEND).widen().writeAll(Row.class, List.of(new Row(1L << 40, "c")));
        assertThat(modes(files(narrow).stream()
                        .map(file -> other.resolve(file.key()))
                        .toList()))
                .containsExactly(PRIVATE, "rw-rw-rw-", PRIVATE);
        assertThat(other.resolve("k=b/old")).doesNotExist();
    }

    @Test
    void anOverwriteKeepsTheStrictestOfAllSinceRowsMayChangePartitions() throws IOException {
        chmod(paths("k=a").subList(0, 1), PRIVATE);
        try (Dataset read = Dataset.open(folder)) {
            DatasetWriter.to(folder).partitionBy("k").replacing(read).writeAll(Row.class, rows(0, 2, "b", "c"));
        }
        assertThat(modes(paths(""))).containsExactly(PRIVATE, PRIVATE);
    }

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "OVERWRITE", "OVERWRITE_PARTITIONS"})
    void aPrivateDatasetStaysPrivateAlsoWhileFilesAreStaged(SaveMode mode) throws IOException {
        chmod(paths(""), PRIVATE);
        List<String> staged = new ArrayList<>();
        Mount watched = new Mount();
        watched.hook = (operation, file) -> {
            if (operation.equals("open") && file.endsWith("commit.lock")) {
                staged.addAll(modes(keys(lake).stream()
                        .filter(key -> key.matches("_inlay/.*/\\d+"))
                        .map(folder::resolve)
                        .toList()));
            }
        };
        try (RecordWriter<Row> out = byK(Storage.of(watched.path(folder)), mode).records(Row.class)) {
            out.write(new Row(4, "a"));
            out.write(new Row(5, "new"));
            out.commit();
        }
        assertThat(staged).containsOnly(PRIVATE);
        assertThat(modes(paths(""))).containsOnly(PRIVATE);
    }

    @Test
    void theGroupAndTheOwnerAreKept() throws IOException {
        chmod(paths(""), "rw-r-----");
        give(paths(""), "unix:gid", 4242);
        give(paths(""), "unix:uid", 4243);
        Compaction.of(folder).run();
        byK(lake, SaveMode.APPEND).writeAll(Row.class, rows(4, 5, "c"));
        ParquetWriter.to(paths("").get(0)).overwrite().writeAll(Row.class, List.of());
        for (Storage.Entry file : lake.listRecursively("", key -> key.startsWith("k="))) {
            if (file.key().startsWith("k=")) {
                assertThat(Files.readAttributes(folder.resolve(file.key()), "unix:mode,gid,uid")
                                .values())
                        .containsExactlyInAnyOrder(0100640, 4242, 4243);
            }
        }
    }

    @Test
    void aGroupThatCannotBeKeptGetsNoMoreThanEveryone() throws IOException {
        chmod(paths(""), "rw-r-----");
        give(paths(""), "unix:gid", 4242);
        give(paths("k=a").subList(0, 1), "unix:gid", 4243);
        Compaction.of(folder.resolve("k=a")).run();
        Compaction.of(new Mount(Lacks.CHGRP).path(folder.resolve("k=b"))).run();
        assertThat(modes(paths(""))).containsExactly(PRIVATE, PRIVATE);
    }

    @Test
    void aCopyIsNoMoreOpenThanItsSourceNorThanTheUmask(@TempDir Path other) throws IOException {
        Path source = paths("").get(0);
        chmod(List.of(source), "rwxrwxrwx");
        OutputFile.create(other.resolve("open"), false, FilePermissions.of(source))
                .commit();
        Path plain = Files.createDirectory(other.resolve("plain"));
        assertThat(modes(List.of(other.resolve("open"))))
                .isEqualTo(modes(List.of(Files.createFile(other.resolve("usual")))));

        chmod(List.of(source), PRIVATE);
        try (OutputFile out = OutputFile.create(plain.resolve("file"), false, FilePermissions.of(source))) {
            assertThat(modes(List.of(plain.resolve(plain.toFile().list()[0])))).containsExactly(PRIVATE);
            out.commit();
        }
        assertThat(modes(List.of(plain.resolve("file")))).containsExactly(PRIVATE);
    }

    @Test
    void aMountThatWouldOpenUpPrivateRowsIsRefusedBeforeAnyChange() throws IOException {
        assumeTrue(!modes(paths("")).contains(PRIVATE), "the umask hides the difference");
        chmod(paths(""), PRIVATE);
        List<String> before = keys(lake);
        Mount mount = new Mount(Lacks.CHMOD);
        assertThatThrownBy(() -> Compaction.of(mount.path(folder)).run())
                .isInstanceOf(FileSystemException.class)
                .hasMessageContainingAll(folder.toString(), PRIVATE, "nothing was written");
        Path file = paths("").get(0);
        assertThatThrownBy(() -> OutputFile.create(mount.path(file), true)).hasMessageContaining(file.toString());
        assertThat(keys(lake)).isEqualTo(before);
        assertThat(ids(lake)).isEqualTo(range(0, 4));
    }
}
