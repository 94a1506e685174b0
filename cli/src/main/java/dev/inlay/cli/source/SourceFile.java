package dev.inlay.cli.source;

import dev.inlay.io.InputFile;
import java.io.IOException;

/** One of the files that the paths stand for. */
public interface SourceFile {
    /** Opens it, for the caller to close. */
    InputFile open() throws IOException;
}
