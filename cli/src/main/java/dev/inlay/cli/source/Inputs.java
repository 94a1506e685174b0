package dev.inlay.cli.source;

import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.shell.UsageException;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A mixin for the Parquet data that a command reads. */
public final class Inputs {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "Files, folders or globs, on disk or at s3://.")
    List<String> paths = new ArrayList<>();

    @Mixin
    S3Options s3 = new S3Options();

    /** The paths as they were given. */
    public String name() {
        return paths.size() <= 3 ? String.join(", ", paths) : paths.get(0) + " and " + (paths.size() - 1) + " more";
    }

    /** The rows of all the paths. What this opens stays open until the command ends. */
    public Scan scan(Shell shell) throws IOException {
        if (paths.size() > 1) {
            throw new UsageException("Give one file");
        }
        ParquetReader file = ParquetReader.open(s3.inputFile(paths.get(0), shell));
        shell.cancellation().atEnd(file);
        return file.scan();
    }

    /** Every data file, unopened. */
    public List<SourceFile> files(Shell shell) throws IOException {
        List<SourceFile> files = new ArrayList<>();
        for (String path : paths) {
            files.add(() -> s3.inputFile(path, shell));
        }
        return files;
    }
}
