package dev.inlay.writer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.codec.Compression;
import dev.inlay.metadata.Encoding;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BinaryVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class FormatSpecExampleTest {
    /** A line of the dump: a decimal offset, two spaces, and bytes. */
    private static final Pattern LINE = Pattern.compile("(?m)^ *(\\d+) {2}((?:[0-9a-f]{2} )*[0-9a-f]{2})\\b");

    private static final HexFormat HEX = HexFormat.ofDelimiter(" ");

    @Test
    void theAnnotatedDumpIsWhatTheWriterWrites() throws IOException {
        Path page = Path.of(System.getProperty("inlay.root"), "format-spec", "example.md");
        ByteArrayOutputStream dumped = new ByteArrayOutputStream();
        Matcher line = LINE.matcher(Files.readString(page));
        while (line.find()) {
            assertThat(Integer.parseInt(line.group(1)))
                    .as("the offset of %s", line.group())
                    .isEqualTo(dumped.size());
            dumped.writeBytes(HEX.parseHex(line.group(2)));
        }
        assertThat(HEX.formatHex(dumped.toByteArray())).isEqualTo(HEX.formatHex(example()));
    }

    private static byte[] example() throws IOException {
        Schema schema = Schema.parse("message m { optional binary tag (STRING); }");
        WriteOptions options =
                WriteOptions.defaults().withCompression(Compression.NONE).withEncoding("tag", Encoding.RLE_DICTIONARY);
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (BatchWriter writer = ParquetWriter.to(file, options).batches(schema)) {
            writer.write(Batch.of(schema, BinaryVector.ofStrings("red", null, "blue", "red")));
            writer.commit();
        }
        // The page shows version 0.1.0, built from sources that are no git clone.
        return file.toString(ISO_8859_1)
                .replaceFirst("version \\S+ \\(build \\w+\\)", "version 0.1.0 (build unknown)")
                .getBytes(ISO_8859_1);
    }
}
