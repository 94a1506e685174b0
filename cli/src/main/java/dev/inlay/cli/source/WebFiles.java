package dev.inlay.cli.source;

import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.shell.UsageException;
import dev.inlay.http.HttpInputFile;
import dev.inlay.io.InputFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * The files of a command's {@code http://} and {@code https://} paths. Each stays open until the command ends, so that all
 * passes read one version, and a file that must be downloaded is downloaded once.
 */
public final class WebFiles {
    private final Map<String, InputFile> opened = new HashMap<>();

    public static boolean isUrl(String path) {
        return path.startsWith("http://") || path.startsWith("https://");
    }

    /** A path as it may be printed: a URL loses its password and query. */
    static String shown(String path) throws IOException {
        return isUrl(path) ? UsageException.ifRefused(() -> HttpInputFile.nameOf(path)) : path;
    }

    synchronized InputFile open(String url, Shell shell) throws IOException {
        InputFile file = opened.get(url);
        if (file == null) {
            file = UsageException.ifRefused(() -> HttpInputFile.open(url));
            shell.cancellation().atEnd(file);
            opened.put(url, file);
        }
        return new KeptOpen(file);
    }

    private record KeptOpen(InputFile file) implements InputFile {
        @Override
        public String name() {
            return file.name();
        }

        @Override
        public long length() throws IOException {
            return file.length();
        }

        @Override
        public void read(long position, byte[] buffer, int offset, int length) throws IOException {
            file.read(position, buffer, offset, length);
        }

        @Override
        public int requestCostInBytes() {
            return file.requestCostInBytes();
        }
    }
}
