package dev.inlay.test.interop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** Two scratch files for engines that take paths. jqwik makes an instance for each property, and closes it. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
abstract class WithFiles implements AutoCloseable {
    final Path ours = Files.createTempFile("inlay", ".parquet");
    final Path theirs = Files.createTempFile("peer", ".parquet");

    WithFiles() throws IOException {}

    @Override
    public void close() throws IOException {
        Files.delete(ours);
        Files.delete(theirs);
    }
}
