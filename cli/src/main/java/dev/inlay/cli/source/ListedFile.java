package dev.inlay.cli.source;

import dev.inlay.dataset.input.InputPart;
import dev.inlay.io.InputFile;
import java.io.IOException;

/** A file whose size is known without opening it. */
public record ListedFile(String name, long size, InputPart.Opener opener) {
    /** Opens it, for the caller to close. */
    public InputFile open() throws IOException {
        return opener.open();
    }
}
