package dev.inlay.cli.convert;

import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.shell.UsageException;
import dev.inlay.cli.source.Inputs;
import dev.inlay.cli.source.S3Options;
import dev.inlay.cli.source.WebFiles;
import dev.inlay.dataset.input.Input;
import dev.inlay.dataset.input.InputPart;
import dev.inlay.dataset.input.ListingNotes;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** From the paths of a command line to the files that they stand for. */
final class InputPaths {

    private InputPaths() {}

    /** @param inputs the same paths, for listing them */
    static Input find(List<String> paths, Inputs inputs, Shell shell) throws IOException {
        if (paths.stream().noneMatch(InputPaths::isStream)) {
            ListingNotes.onHidden(inputs.hidden(shell)).forEach(shell::note);
            return Input.ofParts(inputs.files(shell));
        } else if (paths.size() > 1) {
            throw new UsageException("Standard input or a pipe must be the only input");
        } else if (paths.get(0).equals("-")) {
            return Input.of("standard input", shell.in());
        }
        InputStream pipe = new FileInputStream(paths.get(0));
        shell.cancellation().atEnd(pipe);
        return Input.of(paths.get(0), pipe);
    }

    /** Whether a file lies in a {@code column=value} folder, and is not simply the one that was named. */
    static boolean mayHavePartitions(List<String> paths, Input found) {
        return !found.isStream()
                && found.parts().stream()
                        .map(InputPart::name)
                        .anyMatch(name -> !paths.equals(List.of(name))
                                && !WebFiles.isUrl(name)
                                && name.indexOf('=') >= 0
                                && name.indexOf('=') < name.lastIndexOf('/'));
    }

    private static boolean isStream(String path) {
        if (path.equals("-") || S3Options.isS3(path) || WebFiles.isUrl(path)) {
            return path.equals("-");
        }
        Path local = Path.of(path);
        return Files.exists(local) && !Files.isRegularFile(local) && !Files.isDirectory(local);
    }
}
