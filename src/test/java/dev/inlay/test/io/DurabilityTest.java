package dev.inlay.test.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A test cannot cut the power, but the flight recorder sees each call that forces a file to disk. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "a folder cannot be forced there")
class DurabilityTest {
    private record Row(int id) {}

    @Test
    void theBytesAreForcedUnderTheHiddenNameAndThenEachFolderThatChanged(@TempDir Path folder) throws IOException {
        Path events = folder.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            ParquetWriter.to(folder.resolve("new/file")).writeAll(Row.class, List.of(new Row(1)));
            recording.stop();
            recording.dump(events);
        }

        assertThat(RecordingFile.readAllEvents(events).stream()
                        .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                        .map(event -> event.getString("path"))
                        .filter(path -> path != null && Path.of(path).startsWith(folder))
                        .map(path -> folder.relativize(Path.of(path)).toString().replaceAll("-\\p{XDigit}+", ""))
                        .distinct())
                .containsExactly("new/.inlay.tmp", "new", "");
    }
}
