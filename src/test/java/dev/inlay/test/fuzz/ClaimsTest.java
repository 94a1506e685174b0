package dev.inlay.test.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.inlay.CorruptFileException;
import dev.inlay.LimitExceededException;
import dev.inlay.MemoryBudget;
import dev.inlay.codec.Compression;
import dev.inlay.encoding.decode.BitPlanes;
import dev.inlay.encoding.decode.HybridDecoder;
import dev.inlay.io.InputFile;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.schema.Schema;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RowWriter;
import dev.inlay.writer.WriteOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small files that claim to hold much. The budget is small too, so taking memory for a claim would be a limit. */
class ClaimsTest {
    private static final int ROWS = 777;

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "lz4_raw", "gzip", "zstd"})
    void aPageLargerThanItsCodecCanMakeItIsCorrupt(Compression compression) throws IOException {
        SoundFile file = write("required binary v (STRING);", "text".repeat(50), compression);
        assertScan(file.withHeader(file.pages.get(0), "2", 100 << 20))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContainingAll("column v", "can hold");
    }

    @Test
    void aDictionaryWithMoreEntriesThanBytesIsCorrupt() throws IOException {
        SoundFile file = write("required binary v (STRING);", "text", Compression.NONE);
        assertScan(file.withHeader(file.pages.get(0), "7.1", 1 << 26))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("entries cannot fit");
    }

    @Test
    void billionsOfRowsThatAllCountsAgreeOnEndWithThePagesBytes() throws IOException {
        SoundFile file = write("optional int64 v;", null, Compression.NONE);
        file = new SoundFile(file.withHeader(file.pages.get(file.pages.size() - 1), "5.1", Integer.MAX_VALUE));
        assertScan(file.withFooter(number -> number.value() == ROWS, number -> Integer.MAX_VALUE))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("ends before its last value");
    }

    @ParameterizedTest
    @ValueSource(ints = {400, ROWS})
    void listsBeyondTheLastRowAreCorruptAndNotDropped(int pageRows) throws IOException {
        SoundFile file = write(
                "repeated int64 v;", List.of(1L, 2L), WriteOptions.defaults().withPageRows(pageRows));
        assertScan(file.withFooter(number -> number.value() == ROWS, number -> 700))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("should end at row 700");
    }

    @Test
    void aRowLargerThanTheBudgetIsALimitThatNamesItsOption() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (RowWriter out = ParquetWriter.to(bytes).rows(Schema.parse("message m { repeated int64 v; }"))) {
            out.write(Map.of("v", Collections.nCopies(1 << 20, 1L)));
            out.commit();
        }
        assertScan(bytes.toByteArray())
                .isInstanceOf(LimitExceededException.class)
                .hasMessageContaining("withMemoryBudget");
    }

    @Test
    void aRowOfAlmostTwoBillionLevelsIsALimitAndNoOverflow() {
        BitPlanes levels = new BitPlanes(MemoryBudget.ofBytes(Long.MAX_VALUE).open());
        levels.reset(2);
        assertThatThrownBy(() -> levels.add(new HybridDecoder("level"), Integer.MAX_VALUE - 20))
                .isInstanceOf(LimitExceededException.class);
    }

    /** Each page could hold billions of values, so a batch's pages together could take hours. */
    @Test
    void anInterruptEndsABatchAtItsNextPage() throws IOException {
        byte[] bytes = write("required int64 v;", 1L, WriteOptions.defaults().withPageRows(1)).bytes;
        AtomicInteger reads = new AtomicInteger();
        InputFile interrupting = new InputFile() {
            @Override
            public String name() {
                return "pages";
            }

            @Override
            public long length() {
                return bytes.length;
            }

            @Override
            public void read(long position, byte[] buffer, int offset, int length) {
                System.arraycopy(bytes, (int) position, buffer, offset, length);
                if (reads.incrementAndGet() == 10) {
                    Thread.currentThread().interrupt();
                }
            }
        };
        Scan scan = ParquetReader.open(interrupting, ReadOptions.defaults().withThreads(1))
                .scan();
        Throwable failure = catchThrowable(() -> Digest.of(scan));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).hasCauseInstanceOf(InterruptedIOException.class);
        assertThat(reads).hasValue(10);
    }

    private static SoundFile write(String field, Object value, Compression compression) throws IOException {
        return write(field, value, WriteOptions.defaults().withCompression(compression));
    }

    private static SoundFile write(String field, Object value, WriteOptions options) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (RowWriter out = ParquetWriter.to(bytes, options).rows(Schema.parse("message m {" + field + "}"))) {
            for (int i = 0; i < ROWS; i++) {
                out.write(Collections.singletonMap("v", value));
            }
            out.commit();
        }
        return new SoundFile(bytes.toByteArray());
    }

    private static AbstractThrowableAssert<?, ?> assertScan(byte[] file) {
        ReadOptions options =
                ReadOptions.defaults().withChecksums(false).withMemoryBudget(MemoryBudget.ofBytes(4 << 20));
        return assertThatThrownBy(
                () -> Digest.of(ParquetReader.open(InputFile.of(file), options).scan()));
    }
}
