package dev.inlay.cli.convert;

import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.shell.Text;
import dev.inlay.cli.shell.UsageException;
import dev.inlay.cli.source.Inputs;
import dev.inlay.cli.source.S3Options;
import dev.inlay.dataset.input.Input;
import dev.inlay.dataset.input.InputPart;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** From the paths of a command line to the files that they stand for. */
final class InputPaths {
    private static final int MAX_NAMES_SHOWN = 10;

    private InputPaths() {}

    static Input find(List<String> paths, S3Options s3, Shell shell) throws IOException {
        if (paths.stream().noneMatch(InputPaths::isStream)) {
            Inputs inputs = new Inputs(paths, s3);
            noteHidden(inputs.hidden(shell), shell);
            return Input.ofParts(inputs.files(shell).stream()
                    .map(file -> new InputPart(file.name(), file.size(), file::open))
                    .toList());
        } else if (paths.size() > 1) {
            throw new UsageException("Standard input or a pipe must be the only input");
        } else if (paths.get(0).equals("-")) {
            return Input.of("standard input", shell.in());
        }
        InputStream pipe = new FileInputStream(paths.get(0));
        shell.cancellation().atEnd(pipe);
        return Input.of(paths.get(0), pipe);
    }

    private static void noteHidden(List<String> names, Shell shell) {
        if (!names.isEmpty()) {
            int shown = Math.min(MAX_NAMES_SHOWN, names.size());
            shell.note("Left out " + String.join(", ", names.subList(0, shown))
                    + (shown < names.size() ? " and " + Text.number(names.size() - shown) + " more" : "")
                    + ", as names that start with _ or . are hidden; name such a path as IN to read it");
        }
    }

    /** The same files with the columns of their folders. Only these need all paths to lie in one storage. */
    static Input withPartitions(Input found, List<String> paths, S3Options s3, Shell shell) throws IOException {
        return found.isStream() || !mayHavePartitions(paths, found)
                ? found
                : Input.of(new Inputs(paths, s3).layout(shell));
    }

    /** Whether a file lies in a {@code column=value} folder, and is not simply the one that was named. */
    private static boolean mayHavePartitions(List<String> paths, Input found) {
        return found.parts().stream()
                .map(InputPart::name)
                .anyMatch(name -> !paths.equals(List.of(name))
                        && name.indexOf('=') >= 0
                        && name.indexOf('=') < name.lastIndexOf('/'));
    }

    private static boolean isStream(String path) {
        if (path.equals("-") || S3Options.isS3(path)) {
            return path.equals("-");
        }
        Path local = Path.of(path);
        return Files.exists(local) && !Files.isRegularFile(local) && !Files.isDirectory(local);
    }
}
