package dev.inlay.test.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.inlay.CorruptFileException;
import dev.inlay.MemoryBudget;
import dev.inlay.ParquetException;
import dev.inlay.UnsupportedFeatureException;
import dev.inlay.codec.Compression;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ColumnChunk;
import dev.inlay.metadata.OffsetIndex;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.ReadOptions;
import dev.inlay.reader.Scan;
import dev.inlay.test.Shared;
import dev.inlay.writer.EncodingPolicy;
import dev.inlay.writer.PageVersion;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DamagedFileTest {
    private static final WriteOptions SMALL_PAGES = WriteOptions.defaults().withPageRows(100);
    private static final byte[] VISITS = Tables.write(Tables.VISITS, 300, Tables::visit, SMALL_PAGES);

    @Test
    void aFileCutShortOrOfAnotherFormatIsCorruptAndNamed() {
        for (byte[] bytes :
                new byte[][] {{}, Arrays.copyOf(VISITS, VISITS.length - 9), "id,city\n1,Rome\n2,Oslo\n".getBytes(UTF_8)
                }) {
            assertThatThrownBy(() -> ParquetReader.open(new CountingFile(bytes)))
                    .isInstanceOf(CorruptFileException.class)
                    .hasMessageContaining("counted.parquet");
        }
    }

    @Test
    void anEncryptedFileIsUnsupported() {
        Path path = Shared.path("conformance/files/parquet-testing/data/uniform_encryption.parquet.encrypted");
        assertThatThrownBy(() -> ParquetReader.open(path))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContainingAll("uniform_encryption", "encrypted");
    }

    @Test
    void aFlippedBitInAPageIsReportedWithItsPlace() throws IOException {
        ColumnChunk score = ParquetReader.open(InputFile.of(VISITS))
                .metadata()
                .rowGroups()
                .get(0)
                .chunks()
                .get(3);
        OffsetIndex pages = score.readOffsetIndex(InputFile.of(VISITS));
        byte[] damaged = VISITS.clone();
        damaged[(int) pages.offset(2) - 1] ^= 4;
        Scan scan = ParquetReader.open(new CountingFile(damaged)).scan();
        assertThatThrownBy(() -> Tables.rows(scan))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContainingAll(
                        "counted.parquet", "row group 0", "column score", "offset " + pages.offset(1), "checksum");
        assertThat(Tables.rows(scan.select("id", "token"))).hasSize(300);
    }

    static Stream<WriteOptions> layouts() {
        WriteOptions plain = SMALL_PAGES.withCompression(Compression.NONE).withBloomFilter("token");
        return Stream.of(
                SMALL_PAGES,
                plain,
                plain.withEncodingPolicy(EncodingPolicy.MODERN).withPageVersion(PageVersion.V2));
    }

    /** Checksums are off, so that the damage reaches the decoders. */
    @ParameterizedTest
    @MethodSource("layouts")
    void anyDamageEndsInRowsOrAParquetException(WriteOptions layout) {
        byte[] sound = Tables.write(Tables.VISITS, 300, Tables::visit, layout);
        MemoryBudget budget = MemoryBudget.ofBytes(16 << 20);
        ReadOptions options = ReadOptions.defaults().withChecksums(false).withMemoryBudget(budget);
        Random random = new Random(11);
        int failures = 0;
        for (int round = 0; round < Integer.getInteger("inlay.mutations", 1500); round++) {
            byte[] damaged = sound.clone();
            for (int i = random.nextInt(4); i >= 0; i--) {
                damaged[random.nextInt(damaged.length)] =
                        (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(3) - 1);
            }
            boolean filtered = random.nextBoolean();
            Throwable thrown = catchThrowable(() -> {
                Scan scan = ParquetReader.open(InputFile.of(damaged), options).scan();
                Tables.rows(
                        filtered
                                ? scan.where("id > 250 AND (city = 'city4' OR stops IS NULL) AND token != 'a'")
                                : scan);
            });
            if (thrown != null) {
                assertThat(thrown).as("round %d", round).isInstanceOf(ParquetException.class);
                failures++;
            }
        }
        assertThat(failures).isPositive();
        assertThat(budget.used()).isZero();
    }
}
