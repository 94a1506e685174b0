package dev.inlay.dataset.input;

import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.FileSet;
import dev.inlay.dataset.input.ImportProgress.Stage;
import dev.inlay.io.InputFile;
import dev.inlay.io.Storage;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * The bytes that a source of CSV, JSON or Avro reads: files, which are listed now and opened when they are read, or one
 * stream. As in a {@link Dataset}, {@code column=value} folders become columns. It holds nothing that needs closing.
 */
public final class Input {

    /** Reads one part in a pass over the input. */
    public interface PartReader {
        /** Returns whether to go on to the next part. */
        boolean read(InputPart part, InputStream bytes) throws IOException;
    }

    private final List<InputPart> parts;
    private final Schema partitions;
    private final List<String> notes;

    private Input(List<InputPart> parts, Schema partitions, List<String> notes) {
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("An input needs at least one file");
        }
        this.parts = List.copyOf(parts);
        this.partitions = partitions;
        this.notes = List.copyOf(notes);
    }

    /** One file, or all files below a folder. */
    public static Input of(Path path) throws IOException {
        if (Files.isRegularFile(path)) {
            return ofParts(List.of(new InputPart(path.toString(), Files.size(path), () -> InputFile.open(path))));
        } else if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new FileSystemException(path.toString(), null, "is a pipe or a device; pass it as a stream");
        }
        return list(FileSet.of(path), path.toString());
    }

    /** Files and folders, in this order. See {@link FileSet#of(List)}. */
    public static Input of(List<Path> paths) throws IOException {
        return list(FileSet.of(paths), paths.toString());
    }

    /** The files that match a pattern, also those whose names begin with an underscore. See {@link FileSet#glob}. */
    public static Input glob(String pattern) throws IOException {
        return list(FileSet.glob(pattern).withUnderscores(), pattern);
    }

    /** All files of a storage, such as a prefix in S3. */
    public static Input of(Storage storage) throws IOException {
        return list(FileSet.of(storage), storage.name(""));
    }

    /** Any set of files. Those that are hidden or have zero bytes are left out, with a note. */
    public static Input of(FileSet files) throws IOException {
        return list(files, "the input");
    }

    private static Input list(FileSet files, String name) throws IOException {
        try (Dataset listed = Dataset.list(files)) {
            List<String> empty = ListingNotes.onEmpty(listed.emptyFiles());
            if (listed.files().isEmpty()) {
                throw new NoSuchFileException(name, null, "no data files are there");
            }
            List<String> notes = new ArrayList<>(ListingNotes.onHidden(files.hidden()));
            notes.addAll(empty);
            return of(listed, notes);
        }
    }

    /** The files that {@link Dataset#list} has found. */
    public static Input of(Dataset listed) throws IOException {
        return of(listed, List.of());
    }

    private static Input of(Dataset listed, List<String> notes) throws IOException {
        return new Input(listed.files().stream().map(InputPart::new).toList(), listed.schema(), notes);
    }

    /**
     * A stream, which the caller closes. Its rows can be read only once, so the types are inferred from its start alone.
     *
     * @param name how messages refer to it
     */
    public static Input of(String name, InputStream stream) {
        return ofParts(List.of(new InputPart(name, stream)));
    }

    /** Files that need not lie in one storage, in this order and without partition columns. */
    public static Input ofParts(List<InputPart> parts) {
        return new Input(parts, Schema.of(), List.of());
    }

    /** The files in their order, or the stream. There is at least one. */
    public List<InputPart> parts() {
        return parts;
    }

    /** Whether the rows can be read only once. */
    public boolean isStream() {
        return parts.get(0).isStream();
    }

    /** What the listing has left out. */
    public List<String> notes() {
        return notes;
    }

    Schema partitions() {
        return partitions;
    }

    /** Makes one pass over the parts, and reports its progress. A stream allows no pass after one that converts. */
    public void read(Stage stage, ImportOptions options, PartReader reader) throws IOException {
        long total = parts.stream().mapToLong(InputPart::size).sum();
        long[] done = {0};
        LongConsumer onRead = count -> options.progress.update(stage, done[0] += count, total);
        onRead.accept(0);
        for (InputPart part : parts) {
            try (InputStream bytes = part.read(stage == Stage.CONVERTING, onRead)) {
                if (!reader.read(part, bytes)) {
                    return;
                }
            }
        }
    }
}
