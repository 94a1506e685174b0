package dev.inlay.cli;

import dev.inlay.cli.format.Format;
import dev.inlay.cli.shell.Action;
import dev.inlay.cli.shell.Progress;
import dev.inlay.cli.shell.Shell;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.Scan;
import dev.inlay.vector.Batch;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "cat",
        description = "Print rows as a table, JSON Lines or CSV.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  inlay cat orders.parquet --limit 10",
            "  inlay cat orders.parquet -c id,amount -w \"country = 'IT' AND amount > 1000\"",
            "  inlay cat lake/orders --format jsonl > orders.jsonl"
        })
final class CatCommand implements Action {
    @Mixin
    Selection selection = new Selection();

    @Option(
            names = {"-f", "--format"},
            paramLabel = "FORMAT",
            description = "table (the default), jsonl, csv or excel-csv. jsonl and csv are exact.")
    Format format = Format.TABLE;

    @Override
    public void run(Shell shell) throws IOException {
        shell.cancellation().nothingToDiscard();
        Scan scan = selection.scan(shell);
        // Only a bar needs the total, and only without a filter does it come for free.
        long total =
                shell.screen() == Shell.Screen.ERRORS && selection.filters.isEmpty() ? scan.count() : Progress.UNKNOWN;
        try (BatchReader batches = scan.batches();
                Progress progress = shell.progressOfOutput("Printing", total, Progress.Unit.ROWS)) {
            format.print(scan.schema(), () -> next(batches, progress), shell.out());
        }
    }

    private static @Nullable Batch next(BatchReader batches, Progress progress) {
        Batch batch = batches.next();
        progress.advance(batch == null ? 0 : batch.rowCount());
        return batch;
    }
}
