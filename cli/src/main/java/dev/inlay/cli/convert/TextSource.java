package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Progress;
import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.shell.Text;
import dev.inlay.schema.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Files of CSV or JSON. The schema is inferred from their start. If a later value does not fit, all of the input is
 * surveyed, once, and converted anew: no input is read more than three times.
 */
final class TextSource implements Source {
    private static final long SAMPLE_BYTES = 1_000_000;

    /** A stream gets no second chance, so more of it is looked at. */
    private static final long STREAM_SAMPLE_BYTES =
            Math.min(32 << 20, Runtime.getRuntime().maxMemory() / 32);

    private static final int MAX_COLUMNS = 20_000;

    private final List<Input> inputs;
    private final TextOptions options;
    private final Declarations declarations;
    private final Shell shell;
    private final boolean isStream;
    private final List<String> notes = new ArrayList<>();
    private Target target = Target.struct("", List.of());
    private List<String> inferenceNotes = List.of();
    private Shape shape = Shape.ofRecords();

    private boolean surveyedAll;

    TextSource(List<Input> inputs, TextOptions options, Declarations declarations, Shell shell) throws IOException {
        this.inputs = inputs;
        this.options = options;
        this.declarations = declarations;
        this.shell = shell;
        isStream = inputs.get(0).isStream();
        boolean settled = survey(isStream ? STREAM_SAMPLE_BYTES : SAMPLE_BYTES);
        if (!settled && !surveyedAll && !isStream) {
            survey(Long.MAX_VALUE);
        }
        if (target.children.isEmpty()) {
            throw new CommandException(inputs.get(0).name() + " has no values to infer columns from; pass --schema");
        }
    }

    /** Infers the schema from so many bytes, and tells whether that left no question open. */
    private boolean survey(long limit) throws IOException {
        shape = Shape.ofRecords();
        try (Lanes lanes = new Lanes(limit);
                Progress progress = Input.progress(shell, "Inferring types", inputs)) {
            for (int i = 0; i < inputs.size() && !lanes.isSpent(); i++) {
                try (InputStream in = inputs.get(i).preview(progress)) {
                    TextFile file = open(inputs.get(i), in);
                    if (file instanceof CsvFile csv) {
                        csv.names.forEach(shape::field);
                    }
                    String name = inputs.get(i).name();
                    lanes.run(file, 1, TextFile.Parser::survey, seen -> add(seen, name));
                }
            }
            surveyedAll = !lanes.isSpent();
        }
        Inference inference = new Inference(options, declarations, !surveyedAll && !isStream);
        target = inference.records(shape);
        inferenceNotes = inference.notes();
        return !inference.hasDoubts() && !target.children.isEmpty() && declarations.unknownColumn() == null;
    }

    private void add(Shape seen, String file) {
        shape.merge(seen);
        if (shape.fields.size() > MAX_COLUMNS && shape.fromJson) {
            throw new CommandException(file + " has more than " + Text.number(MAX_COLUMNS)
                    + " different keys in its rows; nest them in an object, which then becomes a map");
        }
    }

    private TextFile open(Input input, InputStream in) throws IOException {
        InputStream utf8 = options.encoding.equals(UTF_8) ? in : new Transcoder(in, options.encoding, input.name());
        Blocks blocks = new Blocks(utf8, input.name());
        if (input.format() == InputFormat.JSON) {
            return new JsonFile(blocks, options);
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
        Target records = target;
        try (Lanes lanes = new Lanes(Long.MAX_VALUE);
                Progress progress = Input.progress(shell, "Converting", inputs)) {
            for (Input input : inputs) {
                sink.begin(input);
                try (InputStream in = input.open(progress)) {
                    TextFile file = open(input, in);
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
            survey(Long.MAX_VALUE);
            return;
        }
        String wayOut;
        if (misfit.column == null) {
            wayOut = declared ? "; add it to --schema" : "; list all columns with --schema";
        } else if (declared) {
            wayOut = "; choose another type, or see --null, --decimal, --date-order and --date-format";
        } else {
            wayOut = "; choose its type, as in --type " + misfit.column + "=string";
        }
        String stream = isStream && !declared ? ", or convert a file, which can be read again with a wider schema" : "";
        throw new CommandException(misfit.getMessage() + wayOut + stream);
    }

    @Override
    public List<String> notes() {
        return Stream.concat(notes.stream(), inferenceNotes.stream()).toList();
    }
}
