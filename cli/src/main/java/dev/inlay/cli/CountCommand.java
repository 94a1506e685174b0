package dev.inlay.cli;

import dev.inlay.cli.shell.Action;
import dev.inlay.cli.shell.Shell;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "count",
        description = "Print the number of rows, from metadata wherever that proves it.",
        footerHeading = "%nExamples:%n",
        footer = {"  inlay count orders.parquet", "  inlay count lake/orders --where \"amount > 1000\""})
final class CountCommand implements Action {
    @Mixin
    Selection selection = new Selection();

    @Override
    public void run(Shell shell) throws IOException {
        shell.println(Long.toString(selection.scan(shell).count()));
    }
}
