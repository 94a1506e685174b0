package dev.inlay.cli.convert;

import dev.inlay.cli.shell.Progress;
import dev.inlay.cli.shell.Shell;
import dev.inlay.dataset.input.ImportProgress;
import org.jspecify.annotations.Nullable;

/** Draws a bar for each pass over the input, and stops the pass once the user has cancelled. */
final class ImportBars implements ImportProgress, AutoCloseable {
    private final Shell shell;
    private @Nullable Progress bar;
    private long shown;

    ImportBars(Shell shell) {
        this.shell = shell;
    }

    @Override
    public void update(Stage stage, long bytesRead, long totalBytes) {
        if (bar == null || bytesRead == 0) {
            close();
            String task = stage == Stage.INFERRING ? "Inferring types" : "Converting";
            bar = shell.progress(task, totalBytes, Progress.Unit.BYTES);
            shown = 0;
        }
        bar.advance(bytesRead - shown);
        shown = bytesRead;
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
        }
    }
}
