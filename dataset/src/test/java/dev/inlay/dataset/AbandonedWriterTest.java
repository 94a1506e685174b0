package dev.inlay.dataset;

import static dev.inlay.dataset.Fixtures.ids;
import static dev.inlay.dataset.Fixtures.keys;
import static dev.inlay.dataset.Fixtures.leftovers;
import static dev.inlay.dataset.Fixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.LongVector;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.WriteTarget;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Writers that are neither committed nor closed. */
class AbandonedWriterTest {
    private static final Schema SCHEMA = schema("required int64 id;");

    /** More than one, since the JVM starts its hooks in no particular order. */
    private static final int HOOKS = 4;

    @TempDir
    Path folder;

    private static BatchWriter begin(WriteTarget target) throws IOException {
        BatchWriter out = target.batches(SCHEMA);
        out.write(Batch.of(SCHEMA, LongVector.of(1, 2)));
        return out;
    }

    /** A storage of the application's own cannot leave its files to the JVM, just as an object store cannot. */
    private static List<BatchWriter> beginEachKind(Path root) throws IOException {
        Storage custom = new HookedStorage(Storage.of(root.resolve("custom")), (operation, key, done) -> {});
        return List.of(
                begin(ParquetWriter.to(root.resolve("single/file"))),
                begin(DatasetWriter.to(root.resolve("dataset")).maxRowsPerFile(1)),
                begin(DatasetWriter.to(custom).maxRowsPerFile(1)));
    }

    public static void main(String[] arguments) throws IOException {
        Path root = Path.of(arguments[0]);
        List<BatchWriter> cutOff = new ArrayList<>(beginEachKind(root.resolve("cut-off")));
        for (int hook = 0; hook < HOOKS; hook++) {
            List<BatchWriter> writers = beginEachKind(root.resolve("hook" + hook));
            Path late = root.resolve("cut-off/late" + hook);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                try {
                    Thread.sleep(300);
                    for (BatchWriter out : writers) {
                        out.write(Batch.of(SCHEMA, LongVector.of(3)));
                        out.commit();
                    }
                    begin(DatasetWriter.to(late).maxRowsPerFile(1));
                } catch (IOException | InterruptedException e) {
                    throw new IllegalStateException(e);
                }
            }));
        }
        try {
            System.exit(0);
        } finally {
            Reference.reachabilityFence(cutOff);
        }
    }

    @Test
    void anExitRemovesTheirFilesButLetsShutdownHooksCommit() throws Exception {
        Process program = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        AbandonedWriterTest.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(program.inputReader().lines()).noneMatch(line -> line.contains("Exception"));
        assertThat(program.waitFor()).isZero();
        assertThat(keys(Storage.of(folder.resolve("cut-off")))).isEmpty();
        assertThat(folder.resolve("cut-off/dataset")).doesNotExist();
        for (int hook = 0; hook < HOOKS; hook++) {
            for (String kind : List.of("single", "dataset", "custom")) {
                Storage written = Storage.of(folder.resolve("hook" + hook).resolve(kind));
                assertThat(ids(written)).containsExactly(1L, 2L, 3L);
                assertThat(leftovers(written)).isEmpty();
            }
        }
    }

    @Test
    void theGarbageCollectorRemovesTheirFiles() throws Exception {
        List<BatchWriter> writers = new ArrayList<>(beginEachKind(folder));
        assertThat(keys(Storage.of(folder))).hasSizeGreaterThan(writers.size());
        writers.clear();
        for (int i = 0; i < 200 && !keys(Storage.of(folder)).isEmpty(); i++) {
            System.gc();
            Thread.sleep(20);
        }
        assertThat(keys(Storage.of(folder))).isEmpty();
    }

    @Test
    void nothingOfAFinishedFileIsRemembered() throws Exception {
        Path file = new Mount().path(folder.resolve("file"));
        WeakReference<Object> mount = new WeakReference<>(file.getFileSystem());
        OutputFile.create(file, false).commit();
        OutputFile.create(file, true).abort();
        file = null;
        for (int i = 0; i < 200 && mount.get() != null; i++) {
            System.gc();
        }
        assertThat(mount.get()).isNull();
    }
}
