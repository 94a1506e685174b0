package dev.inlay.cli.source;

import dev.inlay.io.InputFile;
import java.io.IOException;

/** One of the files that the paths stand for. */
public interface SourceFile {
    InputFile open() throws IOException;
}
