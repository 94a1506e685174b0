package dev.inlay.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.io.CommitConflictException;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InputGuardTest {
    @TempDir
    Path folder;

    private String file(String name) throws IOException {
        Path path = folder.resolve(name);
        Files.createDirectories(path.getParent());
        return Files.writeString(path, "rows").toString();
    }

    private Storage storage(String name) throws IOException {
        return Storage.of(folder.resolve(name));
    }

    @Test
    void aFileMayBeAllOfTheInputOrNoneOfIt() throws IOException {
        String a = file("in/a");
        assertThat(InputGuard.of(List.of(a)).isRewriteOf(folder + "/in/../in/a"))
                .isTrue();
        assertThat(InputGuard.of(List.of(a)).isRewriteOf(folder + "/absent")).isFalse();
        InputGuard two = InputGuard.of(List.of(a, file("in/b")));
        assertThatThrownBy(() -> two.isRewriteOf(a)).hasMessageContaining("a part of the input");
    }

    @Test
    void aFolderMayBeReplacedByItsOwnRowsButNotAppendedTo() throws IOException {
        InputGuard guard = InputGuard.of(List.of(file("lake/k=1/a"), file("lake/k=2/a")));
        assertThat(guard.isRewriteOf(storage("lake"), SaveMode.OVERWRITE)).isTrue();
        assertThat(guard.isRewriteOf(storage("lak"), SaveMode.OVERWRITE)).isFalse();
        assertThat(guard.isRewriteOf(storage("lake/new"), SaveMode.APPEND)).isFalse();
        assertThatThrownBy(() -> guard.isRewriteOf(storage("lake"), SaveMode.APPEND))
                .hasMessageContaining("a part of the input");
        assertThatThrownBy(() -> guard.isRewriteOf(storage("lake/k=1"), SaveMode.OVERWRITE))
                .hasMessageContaining("a part of the input");
    }

    @Test
    void aFileThatJoinedTheInputIsNotReplacedUnread() throws IOException {
        String first = file("lake/a");
        InputGuard guard = InputGuard.of(List.of(first));
        List<String> now = List.of(first, file("lake/b"));
        file("other/c");
        guard.checkNoneUnread(storage("other"), now);
        assertThatThrownBy(() -> guard.checkNoneUnread(storage("lake"), now))
                .isInstanceOf(CommitConflictException.class)
                .hasMessageContaining(now.get(1));
    }
}
