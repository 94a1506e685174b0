package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.inlay.MemoryPolicy;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Progress;
import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.shell.Text;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files of CSV or JSON. The schema is inferred from their start. If a later value does not fit, all of the input is
 * surveyed, once, and converted anew: apart from its start, no input is read more than three times.
 */
final class TextSource implements Source {
    private static final long SAMPLE_BYTES = 1_000_000;

    /** A stream gets no second chance, so more of it is looked at. */
    private static final long STREAM_SAMPLE_BYTES = MemoryPolicy.TEXT_SAMPLE.bytes();

    private static final int MAX_COLUMNS = 20_000;

    private final List<Input> inputs;
    private final TextOptions options;
    private final Declarations declarations;
    private final Shell shell;
    private final boolean isStream;
    private final List<String> notes = new ArrayList<>();
    private Target target = Target.struct("", "", List.of());
    private Inference inference;
    private boolean surveyedAll;

    TextSource(List<Input> inputs, TextOptions options, Declarations declarations, Shell shell) throws IOException {
        this.inputs = inputs;
        this.options = options;
        this.declarations = declarations;
        this.shell = shell;
        isStream = inputs.get(0).isStream();
        checkCsvOptions();
        inference = survey(isStream ? STREAM_SAMPLE_BYTES : SAMPLE_BYTES, false);
        if (isSettled() && !surveyedAll && inputs.size() > 1 && inference.dependsOnFiles()) {
            inference = survey(Blocks.BYTES, true);
        }
        if (!isSettled() && !surveyedAll && !isStream) {
            inference = survey(Long.MAX_VALUE, false);
        }
        if (target.children.isEmpty()) {
            throw new CommandException(inputs.get(0).name() + " has no values to infer columns from; pass --schema");
        }
        Setting<?> unknown = unknownSetting();
        if (unknown != null) {
            throw Declarations.noSuchColumn(unknown.option(), requireNonNull(unknown.column()), schema());
        }
        inference.checkFitsDataset();
    }

    private void checkCsvOptions() {
        for (Setting<?> setting : options.named()) {
            if (inputs.get(0).format() == InputFormat.JSON
                    && List.of("--null", "--trim").contains(setting.option())) {
                throw new CommandException(
                        setting.option() + " is for CSV, but " + inputs.get(0).name() + " is JSON");
            }
        }
    }

    /** Whether the last survey left no question open. */
    private boolean isSettled() {
        return !inference.hasDoubts()
                && !target.children.isEmpty()
                && declarations.unknownColumn() == null
                && unknownSetting() == null;
    }

    /** The first setting for a column that has not been found. */
    private @Nullable Setting<?> unknownSetting() {
        Set<String> paths = new HashSet<>();
        target.addPathsTo(paths);
        return options.named().stream()
                .filter(setting -> !paths.contains(setting.column()))
                .findFirst()
                .orElse(null);
    }

    /** Infers the schema from so many bytes of each file, or of all files together. */
    private Inference survey(long limit, boolean ofEachFile) throws IOException {
        Shape all = Shape.ofRecords();
        surveyedAll = true;
        try (Lanes lanes = new Lanes(limit);
                Progress progress = Input.progress(shell, "Inferring types", inputs)) {
            for (int i = 0; i < inputs.size() && !lanes.isSpent(); i++) {
                try (InputStream in = inputs.get(i).preview(progress)) {
                    TextFile file = open(inputs.get(i), in);
                    add(survey(file, lanes), all, file);
                }
                surveyedAll &= !lanes.isSpent();
                if (ofEachFile) {
                    lanes.limitTo(limit);
                }
            }
        }
        Inference result = new Inference(options, declarations, surveyedAll, isStream);
        target = result.records(all);
        return result;
    }

    private static Shape survey(TextFile file, Lanes lanes) throws IOException {
        Shape own = Shape.ofRecords();
        if (file instanceof CsvFile csv) {
            csv.names.forEach(own::field);
        }
        lanes.run(file, 1, TextFile.Parser::survey, seen -> add(seen, own, file));
        own.judge(file);
        return own;
    }

    private static void add(Shape seen, Shape shape, TextFile file) {
        shape.merge(seen);
        if (shape.fields.size() > MAX_COLUMNS && shape.fromJson) {
            throw new CommandException(file.name() + " has more than " + Text.number(MAX_COLUMNS)
                    + " different keys in its rows; nest them in an object, which then becomes a map");
        }
    }

    private TextFile open(Input input, InputStream in) throws IOException {
        InputStream utf8 = options.encoding.equals(UTF_8) ? in : new Transcoder(in, options.encoding, input.name());
        Blocks blocks = new Blocks(utf8, input.name());
        if (input.format() == InputFormat.JSON) {
            return new JsonFile(blocks, input.name(), options);
        }
        return new CsvFile(
                blocks, input.name(), input.format() == InputFormat.TSV ? '\t' : ',', options, declarations.schema());
    }

    @Override
    public Schema schema() {
        return target.schema();
    }

    @Override
    public void writeTo(Sink sink) throws IOException {
        notes.clear();
        try (Lanes lanes = new Lanes(Long.MAX_VALUE);
                Progress progress = Input.progress(shell, "Converting", inputs)) {
            for (Input input : inputs) {
                sink.begin(input);
                try (InputStream in = input.open(progress)) {
                    TextFile file = open(input, in);
                    Target records = target.in(file);
                    lanes.run(
                            file,
                            records.field.leafCount(),
                            (parser, block) -> parser.convert(block, records),
                            sink::write);
                    notes.addAll(file.notes());
                }
            }
        }
    }

    @Override
    public void widen(Misfit misfit) throws IOException {
        boolean declared = misfit.declared || declarations.schema() != null;
        if (!surveyedAll && !isStream && !(declared && misfit.column == null)) {
            // Even a declared column may need to learn how its numbers or dates are spelled.
            inference = survey(Long.MAX_VALUE, false);
            inference.checkFitsDataset();
            return;
        }
        String wayOut;
        if (misfit.column == null) {
            wayOut = declared ? "; add it to --schema" : "; list all columns with --schema";
        } else {
            wayOut = "; choose " + (declared ? "another" : "its") + " type, as in "
                    + Setting.advice("--type", misfit.column, "string")
                    + (misfit.options.isEmpty() ? "" : ", or see " + misfit.options);
        }
        String stream = isStream && !declared ? ", or convert a file, which can be read again with a wider schema" : "";
        throw new CommandException(misfit.getMessage() + wayOut + stream);
    }

    @Override
    public List<String> notes() {
        return Stream.of(notes, inference.notes(), ChangeNotes.of(target))
                .flatMap(List::stream)
                .toList();
    }
}
