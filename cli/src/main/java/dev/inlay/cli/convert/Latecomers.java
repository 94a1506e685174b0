package dev.inlay.cli.convert;

import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.source.Inputs;
import dev.inlay.cli.source.ListedFile;
import dev.inlay.dataset.DataFile;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.FileSet;
import dev.inlay.io.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Files that joined the input after it was listed. An overwrite lists what it replaces later than that, so on a dataset
 * that is converted onto itself it would delete rows that were never read.
 *
 * @param listed the input as it was before anything was read
 */
record Latecomers(List<Input> listed, Inputs inputs) {
    /** Call this once the overwrite has begun: an append after that is kept. */
    void refuseIn(Storage target, Shell shell) throws IOException {
        if (listed.get(0).format() != InputFormat.PARQUET) {
            return;
        }
        Set<String> known = listed.stream().map(Input::name).collect(Collectors.toSet());
        // A file's own name is unique to its write, and is the same by whatever link or spelling its folder is reached.
        Set<String> late = inputs.files(shell).stream()
                .map(ListedFile::name)
                .filter(name -> !known.contains(name))
                .map(Latecomers::lastName)
                .collect(Collectors.toSet());
        if (late.isEmpty() || target.list("").isEmpty()) {
            return;
        }
        try (Dataset now = Dataset.list(FileSet.of(target))) {
            for (DataFile file : now.files()) {
                if (late.contains(lastName(file.name()))) {
                    throw new CommandException(file.name() + " was written by another writer in the meantime and"
                            + " would be replaced unread, so nothing was changed; run this again");
                }
            }
        }
    }

    private static String lastName(String path) {
        return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    }
}
