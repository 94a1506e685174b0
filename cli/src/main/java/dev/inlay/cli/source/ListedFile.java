package dev.inlay.cli.source;

import dev.inlay.io.InputFile;
import java.io.IOException;

/** A file whose size is known without opening it. */
public record ListedFile(String name, long size, SourceFile source) implements SourceFile {
    @Override
    public InputFile open() throws IOException {
        return source.open();
    }
}
