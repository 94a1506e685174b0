package dev.inlay.writer;

import static dev.inlay.writer.Written.DEFAULTS;
import static dev.inlay.writer.Written.longs;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.io.OutputFile;
import dev.inlay.metadata.RowGroup;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the writers of one file tell, and what they take besides rows. */
class WrittenFileTest {
    private static final Batch ROWS = longs(LongStream.of(3, 1, 2));

    private final ByteArrayOutputStream stream = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    private static class Source implements BatchSource {
        @Override
        public Schema schema() throws IOException {
            return ROWS.schema();
        }

        @Override
        public void forEachBatch(BatchSink sink) throws IOException {
            sink.accept(ROWS);
        }

        @Override
        public Map<String, String> metadata() {
            return Map.of("origin", "source");
        }
    }

    @Test
    void aCommitDescribesTheFileWithoutReadingIt() throws IOException {
        Path path = folder.resolve("f.parquet");
        WrittenFile file = ParquetWriter.to(path).writeAll(new Source()).get(0);
        Written read = new Written(Files.readAllBytes(path));
        assertThat(file.name()).isEqualTo(path.toString());
        assertThat(file.size()).isEqualTo(Files.size(path));
        Files.delete(path);

        assertThat(file.partition()).isEmpty();
        assertThat(file.metadata().footerChecksum()).isEqualTo(read.metadata.footerChecksum());
        assertThat(file.metadata().keyValues()).isEqualTo(Map.of("origin", "source"));
        assertThat(read.rows()).isEqualTo(Written.rows(ROWS));
    }

    @Test
    void aRowWriterCountsRowsAndEndsRowGroupsBetweenThem() throws IOException {
        try (RowWriter out = ParquetWriter.to(stream).rows(ROWS.schema())) {
            out.write(List.of(1L));
            assertThatThrownBy(() -> out.write(List.of("text"))).isInstanceOf(InvalidValueException.class);
            out.setLong(0, 2);
            assertThatIllegalStateException().isThrownBy(out::endRowGroup);
            out.endRow();
            assertThat(out.rowCount()).isEqualTo(2);
            out.endRowGroup();
            out.endRowGroup();
            out.write(List.of(3L));
            assertThat(out.commit().get(0).metadata().rowGroups())
                    .map(RowGroup::rowCount)
                    .containsExactly(2L, 1L);
            assertThat(out.rowCount()).isEqualTo(3);
            assertThat(out.estimatedBytes()).isEqualTo(stream.size());
        }
    }

    @Test
    void theLastEntryWinsAndNoneIsDroppedInSilence() throws IOException {
        try (BatchWriter out =
                ParquetWriter.to(stream, DEFAULTS.withMetadata("offset", "0")).batches(ROWS.schema())) {
            out.putMetadata("offset", "1");
            out.write(ROWS);
            out.putMetadata("offset", "2");
            out.putMetadata("flag", null);
            assertThatIllegalArgumentException().isThrownBy(() -> out.putMetadata("org.apache.spark.version", "2.4.0"));
            assertThatThrownBy(() -> out.putMetadata("broken", "\uD800")).isInstanceOf(InvalidValueException.class);
            out.commit();
            assertThatIllegalStateException().isThrownBy(() -> out.putMetadata("late", "1"));
        }
        assertThat(new Written(stream.toByteArray()).metadata.keyValues())
                .hasSize(2)
                .containsEntry("offset", "2")
                .containsEntry("flag", null);
    }

    @Test
    void aSourceThatFailsLeavesNothing() throws IOException {
        Path path = folder.resolve("f.parquet");
        BatchSource midway = new Source() {
            @Override
            public void forEachBatch(BatchSink sink) throws IOException {
                sink.accept(ROWS);
                throw new IOException("cut short");
            }
        };
        BatchSource atOnce = new Source() {
            @Override
            public Schema schema() throws IOException {
                throw new IOException("no header");
            }
        };
        assertThatIOException()
                .isThrownBy(() -> ParquetWriter.to(path).writeAll(midway))
                .withMessage("cut short");
        OutputFile open = OutputFile.create(path, false);
        assertThatIOException()
                .isThrownBy(() -> ParquetWriter.to(open).writeAll(atOnce))
                .withMessage("no header");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void onlyAPathLetsASourceStartAgain() throws IOException {
        int[] restartable = {0};
        BatchSource source = new Source() {
            @Override
            public <T> T withRestarts(Attempt<T> attempt) throws IOException {
                restartable[0]++;
                return attempt.run(this);
            }
        };
        ParquetWriter.to(stream).writeAll(source);
        assertThat(restartable[0]).isZero();
        ParquetWriter.to(folder.resolve("f.parquet")).writeAll(source);
        assertThat(restartable[0]).isOne();
    }
}
