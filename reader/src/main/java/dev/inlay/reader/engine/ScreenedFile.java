package dev.inlay.reader.engine;

import dev.inlay.reader.source.SkippedRows;
import dev.inlay.reader.source.SourceFile;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A file that knows its position in a listing, and of which a screen may spare some rows. */
final class ScreenedFile extends ForwardingFile {
    final int position;
    final @Nullable RowGroupScreen screen;

    ScreenedFile(SourceFile file, int position, @Nullable RowGroupScreen screen) {
        super(file);
        this.position = position;
        this.screen = screen;
    }

    @Override
    public SkippedRows skippedRows() throws IOException {
        return file.skippedRows();
    }
}
