package dev.inlay.cli;

import dev.inlay.cli.shell.Action;
import dev.inlay.cli.shell.Shell;
import java.io.IOException;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print a script that makes bash or zsh complete inlay's arguments.",
        footerHeading = "%nExample:%n",
        footer = "  source <(inlay completion)")
final class CompletionCommand implements Action {
    @Override
    public void run(Shell shell) throws IOException {
        // Paths are strings, since they may be s3://, and for strings picocli would switch off completing file names.
        shell.print(AutoComplete.bash("inlay", Commands.all()).replace("compopt +o default", "compopt -o default"));
    }
}
