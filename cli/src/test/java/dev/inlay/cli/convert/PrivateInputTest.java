package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class PrivateInputTest {
    @ParameterizedTest
    @CsvSource({
        "in, out.parquet, --mode error",
        "in, out.parquet, --sort-by n",
        "in/*.parquet, out, --partition-by k",
        "in, out, --z-order-by n",
        "in, in, --mode overwrite --partition-by k",
        "in/b.parquet, in/b.parquet, --mode overwrite --sort-by n",
        "in/b.parquet, in/a.parquet, --mode overwrite"
    })
    void onePrivateInputMakesTheOutputPrivate(String in, String out, String options, @TempDir Path folder)
            throws IOException {
        Path csv = Converted.save(folder, "in.csv", "k,n\nx,2\ny,1\n".getBytes(UTF_8));
        for (String name : List.of("in/a.parquet", "in/b.parquet")) {
            Converted.of(Converted.run(csv, folder.resolve(name)), folder.resolve(name));
        }
        Files.setPosixFilePermissions(folder.resolve("in/b.parquet"), PosixFilePermissions.fromString("rw-------"));

        Path target = folder.resolve(out);
        Converted.of(Converted.run(folder + "/" + in, target, (Object[]) options.split(" ")), target);

        try (Stream<Path> files = Files.walk(target)) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .isEqualTo("rw-------"));
        }
    }
}
