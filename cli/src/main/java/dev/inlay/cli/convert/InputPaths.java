package dev.inlay.cli.convert;

import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.shell.UsageException;
import dev.inlay.cli.source.S3Options;
import dev.inlay.io.InputFile;
import dev.inlay.io.Storage;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** From the paths of a command line to the files that they stand for. */
final class InputPaths {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    private InputPaths() {}

    static List<Input> find(String path, S3Options s3, Shell shell) throws IOException {
        if (path.equals("-")) {
            return List.of(new Input("standard input", shell.in()));
        }
        boolean local = !S3Options.isS3(path);
        if (local && Files.isRegularFile(Path.of(path))) {
            return List.of(new Input(path, Files.size(Path.of(path)), () -> InputFile.open(Path.of(path))));
        } else if (local && Files.exists(Path.of(path)) && !Files.isDirectory(Path.of(path))) {
            InputStream pipe = new FileInputStream(path);
            shell.cancellation().atEnd(pipe);
            return List.of(new Input(path, pipe));
        }
        Matcher wildcard = WILDCARD.matcher(path);
        boolean isGlob = wildcard.find() && !(local && Files.exists(Path.of(path)));
        if (!local && !isGlob && !path.endsWith("/") && path.lastIndexOf('/') > "s3://".length()) {
            int name = path.lastIndexOf('/') + 1;
            Storage parent = s3.folder(path.substring(0, name), shell);
            Storage.Entry entry = parent.find(path.substring(name)).orElse(null);
            if (entry != null) {
                return List.of(new Input(path, entry.size(), () -> parent.open(entry)));
            }
        }
        int fixed = isGlob ? path.lastIndexOf('/', wildcard.start()) + 1 : path.length();
        List<Input> inputs = list(s3.folder(path.substring(0, fixed), shell), isGlob ? path.substring(fixed) : "**");
        if (inputs.isEmpty()) {
            boolean exists = local && Files.exists(Path.of(path));
            throw new NoSuchFileException(
                    path, null, exists ? "the folder has no data files" : "no such file or folder");
        }
        return inputs;
    }

    /** The files that match, or lie in a folder that does. */
    private static List<Input> list(Storage folder, String glob) throws IOException {
        PathMatcher matcher;
        try {
            // As in a shell, "**/" may stand for no folder at all.
            matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob.replace("**/", "{**/,}") + "{,/**}");
        } catch (PatternSyntaxException e) {
            throw new UsageException("'" + glob + "' is no glob: " + e.getDescription());
        }
        return folder.listRecursively("", key -> !isHidden(key)).stream()
                .filter(entry -> !entry.isFolder() && !isHidden(entry.key()) && matcher.matches(Path.of(entry.key())))
                .sorted(Comparator.comparing(Storage.Entry::key))
                .map(entry -> new Input(folder.name(entry.key()), entry.size(), () -> folder.open(entry)))
                .toList();
    }

    private static boolean isHidden(String key) {
        String name = key.substring(key.lastIndexOf('/', key.length() - 2) + 1);
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }
}
