package dev.inlay.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.io.FilePermissions;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.reader.ParquetReader;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.IntVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteOptions;
import dev.inlay.writer.WrittenFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ParquetSourceTest {
    private static final Schema BYTES = Schema.of(Field.required("n", Type.integer(8, true)));
    private static final String RANGE_INDEX = "{\"index_columns\":[{\"kind\":\"range\",\"name\":null,\"start\":10,"
            + "\"stop\":12,\"step\":1}],\"column_indexes\":[],\"columns\":[{\"name\":\"n\",\"field_name\":\"n\","
            + "\"pandas_type\":\"int8\",\"numpy_type\":\"int8\",\"metadata\":null}]}";

    @TempDir
    Path folder;

    private Path write(String name, WriteOptions options, int... values) throws IOException {
        Path file = folder.resolve(name);
        try (BatchWriter out =
                ParquetWriter.to(file, options.withRangeChecks(false)).batches(BYTES)) {
            out.write(Batch.of(BYTES, IntVector.of(values)));
            out.commit();
        }
        return file;
    }

    @Test
    void aCopyKeepsAgreedMetadataBloomFiltersAndValuesOutsideTheirType() throws IOException {
        WriteOptions owned = WriteOptions.defaults().withMetadata("owner", "sales");
        write("in/a.parquet", owned.withMetadata("batch", "1").withBloomFilter("n"), 1, 300);
        write("in/b.parquet", owned.withMetadata("batch", "2"), 2);
        try (Dataset in = Dataset.open(folder.resolve("in"))) {
            AtomicLong done = new AtomicLong();
            ParquetSource source = ParquetSource.of(in).onProgress(done::addAndGet);
            List<WrittenFile> files = DatasetWriter.to(folder.resolve("out"), source.writeOptions())
                    .writeAll(source);

            FileMetadata footer = files.get(0).metadata();
            assertThat(footer.keyValues()).containsEntry("owner", "sales").doesNotContainKey("batch");
            assertThat(footer.rowGroups().get(0).chunks().get(0).bloomFilterRange())
                    .isNotNull();
            try (Dataset out = Dataset.open(folder.resolve("out"))) {
                List<Integer> values = new ArrayList<>();
                out.scan()
                        .forEachBatch(batch -> Arrays.stream(batch.ints(0).array(), 0, batch.rowCount())
                                .forEach(values::add));
                assertThat(values).containsExactly(1, 300, 2);
            }
            assertThat(source.notes()).singleElement().asString().contains("'batch'");
            assertThat(List.of(source.rowCount(), done.get(), footer.rowCount()))
                    .containsOnly(3L);
        }
    }

    @Test
    void rowLabelsBecomeAColumnUnlessTheRowsKeepTheirPositions() throws IOException {
        Path file = write("in.parquet", WriteOptions.defaults().withMetadata("pandas", RANGE_INDEX), 2, 1);
        try (ParquetReader in = ParquetReader.open(file)) {
            ParquetSource inPlace = ParquetSource.of(in).keepPositions(true);
            assertThat(inPlace.schema().fields()).hasSize(1);
            assertThat(inPlace.metadata().get("pandas")).contains("range");
            assertThatThrownBy(() -> inPlace.keepPositions(false)).isInstanceOf(IllegalStateException.class);

            ParquetWriter.to(folder.resolve("sorted.parquet")).sortBy("n").writeAll(ParquetSource.of(in));
        }
        try (ParquetReader sorted = ParquetReader.open(folder.resolve("sorted.parquet"))) {
            sorted.scan()
                    .forEachBatch(batch -> assertThat(batch.longs(1).array()).startsWith(11, 10));
            assertThat(sorted.scan().count()).isEqualTo(2);
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void onePrivateFileMakesTheCopyPrivate() throws IOException {
        write("in/a.parquet", WriteOptions.defaults(), 1);
        Path secret = write("in/b.parquet", WriteOptions.defaults(), 2);
        Files.setPosixFilePermissions(secret, PosixFilePermissions.fromString("rw-------"));
        try (Dataset all = Dataset.open(folder.resolve("in"));
                ParquetReader one = ParquetReader.open(secret)) {
            ParquetSource dataset = ParquetSource.of(all);
            WrittenFile first = DatasetWriter.to(Storage.of(folder.resolve("out"), dataset.permissions()))
                    .writeAll(dataset)
                    .get(0);
            FilePermissions limit = ParquetSource.of(one).permissions();
            Path second = folder.resolve("copy.parquet");
            ParquetWriter.to(OutputFile.create(second, false, limit)).writeAll(ParquetSource.of(one));

            for (Path copy : List.of(folder.resolve("out").resolve(first.name()), second)) {
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)))
                        .isEqualTo("rw-------");
            }
        }
    }
}
