package dev.inlay.cli;

import dev.inlay.cli.shell.Action;
import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.source.Inputs;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "schema",
        description = "Print the schema; for several files, the merged one.",
        footerHeading = "%nExamples:%n",
        footer = {"  inlay schema orders.parquet", "  inlay schema lake/orders > orders.schema"})
final class SchemaCommand implements Action {
    @Mixin
    Inputs inputs = new Inputs();

    @Override
    public void run(Shell shell) throws IOException {
        shell.printHarmless(inputs.scan(shell).schema().toString());
    }
}
