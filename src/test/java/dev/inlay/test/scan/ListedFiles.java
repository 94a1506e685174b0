package dev.inlay.test.scan;

import dev.inlay.io.InputFile;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanSplit;
import dev.inlay.reader.source.ScanSource;
import dev.inlay.reader.source.SkippedRows;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.schema.Schema;
import dev.inlay.vector.ColumnVector;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A table whose catalogue is a list, as a table format would make one. */
record ListedFiles(Schema schema, boolean hasStrictFieldIds, List<Entry> files) implements ScanSource {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Entry(String name, byte[] content, int requestCost, SkippedRows skippedRows) implements SourceFile {
        Entry(byte[] content, SkippedRows skippedRows) {
            this("listed.parquet", content, 0, skippedRows);
        }

        @Override
        public InputFile open() {
            InputFile file = InputFile.of(content);
            return new InputFile() {
                @Override
                public String name() {
                    return name;
                }

                @Override
                public long length() {
                    return content.length;
                }

                @Override
                public void read(long position, byte[] buffer, int offset, int length) throws IOException {
                    file.read(position, buffer, offset, length);
                }

                @Override
                public int requestCostInBytes() {
                    return requestCost;
                }
            };
        }
    }

    @Override
    public Listing list(Predicate<Map<String, ColumnVector>> mayMatch) {
        return new Listing(files, 0);
    }

    Scan scan() {
        return Scan.of(this, ReadOptions.defaults());
    }

    /** The rows of a scan's splits, each of which has been serialized. */
    List<Map<String, Object>> rowsOfSplits(Scan scan, long targetBytes) throws IOException {
        List<Map<String, Object>> rows = new ArrayList<>();
        for (ScanSplit split : scan.splits(targetBytes)) {
            rows.addAll(Tables.rows(sent(split).scan(this::open, ReadOptions.defaults())));
        }
        return rows;
    }

    InputFile open(String name) {
        return files.stream()
                .filter(file -> file.name.equals(name))
                .findFirst()
                .orElseThrow()
                .open();
    }

    static ScanSplit sent(ScanSplit split) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(split);
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            return (ScanSplit) in.readObject();
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
