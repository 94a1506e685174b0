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
        shell.print(AutoComplete.bash("inlay", Commands.all()));
    }
}
