package dev.inlay.cli.convert;

import dev.inlay.cli.shell.Action;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.shell.Text;
import dev.inlay.cli.source.Inputs;
import dev.inlay.cli.source.S3Options;
import dev.inlay.dataset.Dataset;
import dev.inlay.schema.Field;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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
    Destination destination = new Destination();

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
        destination.aimAt(out);
        declarations.load();
        if (destination.isIgnored(s3, shell)) {
            shell.note(out + " exists already, so nothing was written");
            return;
        }
        JoinedDataset joined = destination.joined(s3, shell);
        declarations.prefer(joined == null ? Map.of() : joined.decidedTypes());
        List<String> in = paths.subList(0, paths.size() - 1);
        List<Input> inputs = InputPaths.find(in, s3, shell);
        destination.checkAgainst(inputs, s3, shell);
        Source source = open(in, inputs, shell);
        destination.keepPermissionsOf(inputs);
        declarations.checkAllUsed(source.schema());
        List<String> outcome = write(source, new Latecomers(inputs, new Inputs(in, s3)), shell);
        Schema written = joined == null ? source.schema() : joined.after(source.schema());
        shell.println(written.toString().lines().map(Text::harmless).collect(Collectors.joining("\n")));
        shell.out().flush();
        source.notes().forEach(shell::note);
        if (joined != null) {
            joined.changes(written).forEach(shell::note);
        }
        outcome.forEach(shell::note);
    }

    private List<String> write(Source source, Latecomers latecomers, Shell shell) throws IOException {
        while (true) {
            try {
                return destination.write(source, latecomers, s3, shell);
            } catch (Misfit misfit) {
                source.widen(misfit);
            }
        }
    }

    private Source open(List<String> in, List<Input> inputs, Shell shell) throws IOException {
        Input first = inputs.get(0).withFormat(format, text.encoding);
        if (first.format() == InputFormat.PARQUET) {
            if (first.isStream()) {
                throw new CommandException(
                        "Parquet is read from its end, so it cannot come from a pipe; name the file");
            }
            return new Recast(
                    new ParquetSource(
                            new Inputs(in, s3), declarations.schema() != null, destination.keepsPositions(), shell),
                    declarations);
        }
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
