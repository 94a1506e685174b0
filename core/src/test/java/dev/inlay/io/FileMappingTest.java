package dev.inlay.io;

import static dev.inlay.io.StorageContract.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** On a JDK before 22 the same promises hold without a mapping. */
@EnabledOnOs(OS.LINUX)
class FileMappingTest {
    private static final boolean MAPS = Runtime.version().feature() >= 22;
    private static final byte[] CONTENT = noise(9 << 20);

    static {
        CONTENT[CONTENT.length - 1] = '1';
    }

    @TempDir
    Path folder;

    private Path path;

    @BeforeEach
    void writeAFile() throws IOException {
        path = Files.write(folder.resolve("file"), CONTENT);
    }

    @Test
    void anyRangeHasTheFilesBytesBeforeAndAfterTheMappingIsRenewed() throws IOException {
        Random random = new Random(3);
        try (InputFile file = openMapped()) {
            for (long read = 0; read < 1.1 * MappedReads.BYTES_BETWEEN_MAPPINGS; ) {
                int length = random.nextInt(1 << random.nextInt(22));
                check(file, random.nextInt(CONTENT.length - length + 1), length);
                read += length;
            }
            check(file, CONTENT.length - 100_000, 100_000);
            assertThat(isMapped()).isEqualTo(MAPS);
        }
        assertThat(isMapped()).isFalse();
    }

    @Test
    void readsOnBothSidesOfAWindowsEndAndAcrossIt() throws IOException {
        long start = FileMapping.WINDOW - 1_000_001;
        try (RandomAccessFile sparse = new RandomAccessFile(path.toFile(), "rw")) {
            sparse.seek(start);
            sparse.write(CONTENT);
        }
        try (InputFile file = openMapped()) {
            byte[] read = new byte[CONTENT.length];
            file.read(start, read, 0, read.length);
            assertThat(Arrays.mismatch(read, CONTENT)).isEqualTo(-1);
        }
    }

    @Test
    void aFileCutShortIsAnExceptionWhereverItNowEnds() throws IOException {
        for (int lost : new int[] {1, 5000, 200_000, CONTENT.length}) {
            writeAFile();
            try (InputFile file = openMapped()) {
                check(file, CONTENT.length - 100_000, 100_000);
                cutTo(CONTENT.length - lost);
                assertThatThrownBy(() -> check(file, CONTENT.length - 100_000, 100_000))
                        .isInstanceOf(FileChangedException.class);
            }
        }
    }

    @Test
    void aFileCutShortOrClosedDuringACopyGivesRightBytesOrAnException() throws Exception {
        for (int round = 0; round < 6; round++) {
            writeAFile();
            try (InputFile file = openMapped()) {
                FutureTask<IOException> reader = start(() -> readUntilItFails(file));
                check(file, 0, 1 << 20);
                if (round % 2 == 0) {
                    cutTo(round);
                    assertThat(reader.get()).isInstanceOf(FileChangedException.class);
                } else {
                    file.close();
                    assertThat(reader.get()).hasMessageContaining("is closed");
                }
            }
            assertThat(isMapped()).isFalse();
        }
    }

    @Test
    void aFileThatIsNeverClosedIsUnmappedOnceItIsCollected() throws Exception {
        assumeTrue(MAPS);
        openMapped();
        for (int tries = 0; tries < 500 && isMapped(); tries++) {
            System.gc();
            Thread.sleep(10);
        }
        assertThat(isMapped()).isFalse();
    }

    /** The child has the optimizing compiler, whose code must survive a fault as the interpreter does. */
    @Test
    void allOfThisHoldsOnAJdkThatMaps() throws Exception {
        Optional<Path> jdk = jdkThatMaps();
        assumeTrue(jdk.isPresent(), "there is no JDK 22 or later");
        String classPath =
                System.getProperty("java.class.path") + File.pathSeparator + System.getProperty("jdk.module.path", "");
        Path log = folder.resolve("log");
        Process child = new ProcessBuilder(
                        jdk.get().resolve("bin/java").toString(),
                        "-XX:CompileCommand=BackgroundCompilation,dev.inlay.io.FileMapping::*,false",
                        "-cp",
                        classPath,
                        FileMappingTest.class.getName())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(child.waitFor(2, TimeUnit.MINUTES)).isTrue();
            assertThat(child.exitValue()).as(Files.readString(log)).isZero();
        } finally {
            child.destroyForcibly();
        }
    }

    /** Runs the tests in the working directory. The first has the copying compiled before any file is cut. */
    public static void main(String[] args) throws Exception {
        assertThat(MAPS).isTrue();
        FileMappingTest test = new FileMappingTest();
        test.folder = Path.of("").toAbsolutePath();
        test.writeAFile();
        test.anyRangeHasTheFilesBytesBeforeAndAfterTheMappingIsRenewed();
        test.readsOnBothSidesOfAWindowsEndAndAcrossIt();
        test.aFileCutShortIsAnExceptionWhereverItNowEnds();
        test.aFileCutShortOrClosedDuringACopyGivesRightBytesOrAnException();
        test.writeAFile();
        test.aFileThatIsNeverClosedIsUnmappedOnceItIsCollected();
    }

    private static Optional<Path> jdkThatMaps() throws IOException {
        List<Path> homes = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"))));
        homes.add(Path.of(System.getenv().getOrDefault("JAVA25_HOME", "")));
        if (Files.isDirectory(Path.of("/usr/lib/jvm"))) {
            try (Stream<Path> installed = Files.list(Path.of("/usr/lib/jvm"))) {
                installed.forEach(homes::add);
            }
        }
        Pattern recent = Pattern.compile("JAVA_VERSION=\"(2[2-9]|[3-9]\\d)");
        for (Path home : homes) {
            Path release = home.resolve("release");
            if (Files.isRegularFile(release)
                    && recent.matcher(Files.readString(release)).find()) {
                return Optional.of(home);
            }
        }
        return Optional.empty();
    }

    private InputFile openMapped() throws IOException {
        InputFile file = InputFile.open(path);
        for (long read = 0; MAPS && !isMapped(); read += CONTENT.length) {
            assertThat(read).isLessThan(2L * MappedReads.BYTES_BEFORE_FIRST_MAPPING);
            check(file, 0, CONTENT.length);
        }
        return file;
    }

    private static <T> FutureTask<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    private static IOException readUntilItFails(InputFile file) {
        try {
            while (true) {
                check(file, 0, CONTENT.length);
            }
        } catch (IOException e) {
            return e;
        }
    }

    private static void check(InputFile file, int position, int length) throws IOException {
        byte[] read = new byte[3 + length];
        file.read(position, read, 3, length);
        assertThat(Arrays.mismatch(read, 3, read.length, CONTENT, position, position + length))
                .isEqualTo(-1);
    }

    private void cutTo(long length) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(length);
        }
    }

    private boolean isMapped() throws IOException {
        return Files.readString(Path.of("/proc/self/maps"))
                .contains(path.toRealPath().toString());
    }
}
