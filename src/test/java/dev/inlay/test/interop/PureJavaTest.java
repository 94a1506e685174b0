package dev.inlay.test.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.codec.Codecs;
import dev.inlay.codec.Compression;
import dev.inlay.metadata.CompressionCodec;
import dev.inlay.reader.ParquetReader;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs in a JVM of its own, from whose class path the build has taken the native codecs' jars. */
@Tag("pure-java")
class PureJavaTest {
    @ParameterizedTest
    @CsvSource({"ZSTD, aircompressor", "SNAPPY, aircompressor", "LZ4_RAW, aircompressor", "GZIP, java.util.zip"})
    void everyCodecWorksWithoutNativeCode(CompressionCodec codec, String library) throws IOException {
        Random random = new Random(codec.id());
        Table table = Table.random(random, RandomSchema.PRIMITIVES, 2, 5000);
        byte[] file = RandomWrite.write(
                random, table, WriteOptions.defaults().withCompression(Compression.parse(codec.name())));

        assertThat(Codecs.active(codec).name()).isEqualTo(library);
        try (ParquetReader reader = ParquetReader.open(ByteBuffer.wrap(file))) {
            assertThat(reader.metadata()
                            .rowGroups()
                            .get(0)
                            .chunk(reader.schema().columns().get(0))
                            .codec())
                    .isEqualTo(codec);
        }
        RandomScans.check(random, file, table, 2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"com.github.luben.zstd.Zstd", "org.xerial.snappy.Snappy", "net.jpountz.lz4.LZ4Factory"})
    void theNativeLibrariesAreAbsent(String name) {
        assertThatThrownBy(() -> Class.forName(name)).isInstanceOf(ClassNotFoundException.class);
    }
}
