package dev.inlay.reader.engine;

import dev.inlay.io.InputFile;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.metadata.RowGroup;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A source's file in all but the choice of its rows, which is the subclass's. */
abstract class ForwardingFile implements SourceFile {
    final SourceFile file;

    ForwardingFile(SourceFile file) {
        this.file = file;
    }

    @Override
    public final InputFile open() throws IOException {
        return file.open();
    }

    @Override
    public final @Nullable FileMetadata metadata() {
        return file.metadata();
    }

    @Override
    public final List<RowGroup> rowGroups(FileMetadata footer) throws IOException {
        return file.rowGroups(footer);
    }

    @Override
    public final Map<String, ColumnVector> constants() {
        return file.constants();
    }

    @Override
    public final String name(FileMetadata footer) {
        return file.name(footer);
    }
}
