package dev.inlay.cli.convert;

import dev.inlay.InvalidValueException;
import dev.inlay.cli.shell.Action;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Progress;
import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.source.Inputs;
import dev.inlay.cli.source.S3Options;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.ExistingColumns;
import dev.inlay.dataset.ParquetSource;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import dev.inlay.vector.BatchSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code inlay convert}. */
@Command(
        name = "convert",
        description = "Convert CSV, TSV, JSON, Avro or Parquet to a Parquet file or dataset, and print its schema.",
        customSynopsis = "inlay convert [OPTIONS] IN... OUT",
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  inlay convert orders.csv orders.parquet",
            "  inlay convert 'logs/*.jsonl.gz' lake/logs --partition-by 'day(at)'",
            "  inlay convert export.csv out.parquet --encoding windows-1252 --date-order dmy",
            "  psql -c 'COPY t TO STDOUT CSV HEADER' | inlay convert - t.parquet --bloom id"
        })
public final class ConvertCommand implements Action {
    @Parameters(
            arity = "2..*",
            paramLabel = "IN... OUT",
            hideParamSyntax = true,
            description = {
                "IN: files, folders, globs, s3:// paths, or - for standard input. Text may be gzipped.",
                "OUT: a file such as out.parquet, or a folder for a dataset."
            })
    List<String> paths = new ArrayList<>();

    @Mixin
    DestinationOptions writing = new DestinationOptions();

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            converter = InputFormat.Converter.class,
            description = "csv, tsv, json, jsonl, avro or parquet. Default: what the name or the first bytes show.")
    @Nullable
    InputFormat format;

    @Mixin
    Declarations declarations = new Declarations();

    @Mixin
    TextOptions text = new TextOptions();

    @Mixin
    S3Options s3 = new S3Options();

    @Override
    public void run(Shell shell) throws IOException {
        String out = paths.get(paths.size() - 1);
        Destination destination = new Destination(out, writing, s3, shell);
        declarations.load();
        if (destination.isIgnored()) {
            shell.note(out + " exists already, so nothing was written");
            return;
        }
        ExistingColumns joined = destination.joined();
        declarations.prefer(joined == null ? Map.of() : joined.decidedTypes());
        List<String> in = paths.subList(0, paths.size() - 1);
        List<Input> inputs = InputPaths.find(in, s3, shell);
        Input first = inputs.get(0);
        destination.checkAgainst(
                first.isStream() ? List.of() : inputs.stream().map(Input::name).toList());
        ParquetSource parquet = first.withFormat(format, text.encoding).format() == InputFormat.PARQUET
                ? openParquet(in, first, destination, shell)
                : null;
        BatchSource source = parquet == null ? open(in, inputs, shell) : new Recast(parquet, declarations);
        declarations.checkAllUsed(source.schema());
        List<String> outcome;
        try (Progress progress =
                shell.progress("Converting", parquet == null ? 0 : parquet.rowCount(), Progress.Unit.ROWS)) {
            outcome = destination.write(
                    source, parquet == null ? null : parquet.onProgress(progress::advance), new Inputs(in, s3));
        }
        Schema written = joined == null ? source.schema() : joined.schemaAfter(source.schema());
        shell.printHarmless(written.toString());
        shell.out().flush();
        source.notes().forEach(shell::note);
        if (joined != null) {
            joined.changes(written).forEach(shell::note);
        }
        outcome.forEach(shell::note);
    }

    private ParquetSource openParquet(List<String> in, Input first, Destination destination, Shell shell)
            throws IOException {
        if (first.isStream()) {
            throw new CommandException("Parquet is read from its end, so it cannot come from a pipe; name the file");
        }
        boolean hasSchema = declarations.schema() != null;
        ParquetSource source = new Inputs(in, s3)
                .source(shell)
                .keepPositions(destination.keepsPositions())
                .dropUnknownTypes(hasSchema)
                .keepInt96(column -> hasSchema || declarations.typeOf(column) != null);
        try {
            source.schema();
            return source;
        } catch (InvalidValueException e) {
            throw new CommandException(e.getMessage() + "; --type COLUMN=string keeps every value", e);
        }
    }

    private Source open(List<String> in, List<Input> inputs, Shell shell) throws IOException {
        Input first = inputs.get(0);
        if (first.isStream() || !InputPaths.mayHavePartitions(in, inputs)) {
            return openRows(inputs, List.of(), shell);
        }
        Dataset layout = new Inputs(in, s3).layout(shell);
        return openRows(
                layout.files().stream().map(Input::new).toList(),
                FolderColumns.typed(layout.schema(), declarations),
                shell);
    }

    private Source openRows(List<Input> inputs, List<Field> folderColumns, Shell shell) throws IOException {
        Input first = inputs.get(0);
        for (Input input : inputs) {
            InputFormat other = input.withFormat(format, text.encoding).format();
            if (other != first.format()) {
                throw new CommandException(first.name() + " is " + first.format() + " but " + input.name() + " is "
                        + other + "; choose one kind with a glob, or name it with --format");
            }
        }
        boolean avro = first.format() == InputFormat.AVRO;
        Source rows = avro ? new AvroSource(inputs, shell) : new TextSource(inputs, text, declarations, shell);
        rows = folderColumns.isEmpty() ? rows : new FolderColumns(rows, folderColumns);
        return avro ? new Recast(rows, declarations) : rows;
    }
}
