package dev.inlay.dataset;

import dev.inlay.dataset.layout.StoredFile;
import dev.inlay.io.FilePermissions;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.reader.ReadOptions;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Values;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One file of a {@link Dataset}, in the version that was listed. */
public final class DataFile {
    private final StoredFile file;
    private final Schema schema;
    private final ReadOptions options;

    DataFile(StoredFile file, Schema schema, ReadOptions options) {
        this.file = file;
        this.schema = schema;
        this.options = options;
    }

    /** Its path or URI. */
    public String name() {
        return file.name();
    }

    /** Its path from the dataset's root, with {@code /} between the names. */
    public String key() {
        return file.key();
    }

    /** Its length in bytes. */
    public long size() {
        return file.entry().size();
    }

    /** The values that its folders give, as plain Java values by column. */
    public Map<String, @Nullable Object> partition() {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        file.constants()
                .forEach((name, value) -> values.put(
                        name, Values.get(schema.field(schema.indexOf(name)).type(), value, 0)));
        return values;
    }

    /** Its footer, read now unless the dataset has kept it. */
    public FileMetadata metadata() throws IOException {
        return file.footer(options);
    }

    /** Opens it, for the caller to close. */
    public InputFile open() throws IOException {
        return file.open();
    }

    FilePermissions permissions() throws IOException {
        return file.storage().permissions(key());
    }

    @Override
    public String toString() {
        return name();
    }
}
