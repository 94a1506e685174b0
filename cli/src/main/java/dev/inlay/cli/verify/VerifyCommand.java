package dev.inlay.cli.verify;

import dev.inlay.ParquetException;
import dev.inlay.cli.shell.Action;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Progress;
import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.shell.Text;
import dev.inlay.cli.source.Inputs;
import dev.inlay.cli.source.ListedFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code inlay verify}. */
@Command(
        name = "verify",
        description = "Decode everything, and check checksums, statistics and indexes against the data.",
        footerHeading = "%nExamples:%n",
        footer = {"  inlay verify orders.parquet", "  inlay verify lake/orders && rm orders.csv"})
public final class VerifyCommand implements Action {
    @Mixin
    Inputs inputs = new Inputs();

    @Override
    public void run(Shell shell) throws IOException {
        List<ListedFile> files = inputs.files(shell);
        Findings findings = new Findings();
        int faulty = check(files, findings, shell);
        if (faulty > 0) {
            for (String problem : findings.firstProblems) {
                shell.println(Text.harmless(problem));
            }
            throw new CommandException(
                    findings.problems == 1
                            ? findings.firstProblems.get(0)
                            : Text.count(findings.problems, "problem") + " in " + faulty + " of "
                                    + Text.count(files.size(), "file"));
        }
        shell.println("OK: " + Text.count(files.size(), "file") + ", " + Text.count(findings.rows, "row") + ", "
                + Text.count(findings.chunks, "column chunk") + "; page indexes and bloom filters checked: "
                + Text.number(findings.indexesChecked));
        if (findings.indexesUnchecked > 0) {
            shell.println("Not checked, since Inlay cannot use them: " + Text.number(findings.indexesUnchecked));
        }
    }

    /** Returns how many files have problems. One that cannot be read does not keep the others from being checked. */
    private static int check(List<ListedFile> files, Findings findings, Shell shell) {
        int faulty = 0;
        long bytes = files.stream().mapToLong(ListedFile::size).sum();
        try (Progress progress = shell.progress("Verifying", bytes, Progress.Unit.BYTES)) {
            for (ListedFile file : files) {
                long before = findings.problems;
                try {
                    new FileCheck(file.open(), findings, progress).run();
                } catch (IOException | UncheckedIOException | ParquetException e) {
                    findings.problem(e);
                }
                faulty += findings.problems > before ? 1 : 0;
                shell.cancellation().check();
            }
        }
        return faulty;
    }
}
