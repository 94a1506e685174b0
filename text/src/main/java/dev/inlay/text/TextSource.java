package dev.inlay.text;

import static java.util.Objects.requireNonNull;

import dev.inlay.LimitExceededException;
import dev.inlay.MemoryPolicy;
import dev.inlay.SchemaException;
import dev.inlay.UnsupportedFeatureException;
import dev.inlay.dataset.input.Gunzip;
import dev.inlay.dataset.input.ImportProgress.Stage;
import dev.inlay.dataset.input.Input;
import dev.inlay.dataset.input.InputPart;
import dev.inlay.dataset.input.PartitionColumns;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Files of CSV or JSON. Work that can start again gets the schema of a sample. If a later value does not fit, all of the
 * input is profiled, once, and converted anew: apart from its start, no input is read more than three times.
 */
final class TextSource implements BatchSource {
    static final Gunzip GUNZIP = new Gunzip(zipped -> GzipCompressorInputStream.builder()
            .setInputStream(zipped)
            .setDecompressConcatenated(true)
            .get());

    private static final long SAMPLE_BYTES = 1_000_000;
    private static final long ALL_BYTES = Long.MAX_VALUE;
    private static final int MAX_COLUMNS = 20_000;

    /**
     * The types that some of the input has led to.
     *
     * @param isComplete whether all of the input was looked at
     */
    private record Inferred(
            TypeInference inference, OutputField records, PartitionColumns columns, boolean isComplete) {}

    private final Input input;
    private final boolean isJson;
    private final List<String> fileNotes = new ArrayList<>();
    private TextSettings options;
    private @Nullable Inferred inferred;

    /** Whether every value has been found to fit the inferred types. */
    private boolean isConfirmed;

    TextSource(Input input, boolean isJson, TextSettings options) {
        this.input = input;
        this.isJson = isJson;
        this.options = options;
        if (options.delimiter != null && options.delimiter == options.quote && options.quote != TextSettings.NO_QUOTE) {
            throw new IllegalArgumentException(
                    options.hint(TextOption.DELIMITER) + " and " + options.hint(TextOption.QUOTE) + " must differ");
        }
        for (ColumnSetting<?> setting : options.named()) {
            if (isJson && (setting.option() == TextOption.NULL_WORD || setting.option() == TextOption.TRIMMING)) {
                throw new UnsupportedFeatureException(
                        options.hint(setting.option()) + " is for CSV, but " + name() + " is JSON");
            }
        }
    }

    private String name() {
        return input.parts().get(0).name();
    }

    @Override
    public boolean infersTypes() {
        return true;
    }

    @Override
    public void preferTypes(Map<String, Type> types) {
        options = options.copy();
        options.general = options.general.withPreferredTypes(types);
        inferred = null;
        isConfirmed = false;
    }

    @Override
    public Schema schema() throws IOException {
        return finalTypes().columns.schema();
    }

    @Override
    public void forEachBatch(BatchSink sink) throws IOException {
        convert(finalTypes(), sink);
    }

    @Override
    public <T> T withRestarts(Attempt<T> attempt) throws IOException {
        try {
            return attempt.run(new BatchSource() {
                @Override
                public Schema schema() throws IOException {
                    return sampledTypes().columns.schema();
                }

                @Override
                public void forEachBatch(BatchSink sink) throws IOException {
                    convert(sampledTypes(), sink);
                }
            });
        } catch (TypeMismatch beyondSample) {
            return attempt.run(this);
        }
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>(input.notes());
        if (inferred != null) {
            notes.addAll(fileNotes);
            notes.addAll(inferred.inference.notes);
            notes.addAll(ChangeNotes.of(inferred.records, options));
        }
        return notes;
    }

    private Inferred sampledTypes() throws IOException {
        if (inferred != null) {
            return inferred;
        }
        // A stream gets no second chance, so more of it is looked at.
        Inferred types = infer(input.isStream() ? MemoryPolicy.TEXT_SAMPLE.bytes() : SAMPLE_BYTES, false);
        if (!isFinal(types) && isSettled(types) && input.parts().size() > 1 && types.inference.dependsOnFiles) {
            types = infer(BlockReader.BYTES, true);
        }
        return accept(isFinal(types) || isSettled(types) ? types : infer(ALL_BYTES, false));
    }

    private Inferred finalTypes() throws IOException {
        if (inferred != null && isFinal(inferred)) {
            return inferred;
        }
        return input.isStream() ? sampledTypes() : accept(infer(ALL_BYTES, false));
    }

    private boolean isFinal(Inferred types) {
        return types.isComplete || isConfirmed || input.isStream();
    }

    /** Whether the types leave no question open that more of the input could answer. */
    private boolean isSettled(Inferred types) {
        return !types.inference.hasDoubts && problemOf(types) == null;
    }

    private Inferred accept(Inferred types) {
        SchemaException problem = problemOf(types);
        if (problem != null) {
            throw problem;
        } else if (types.inference.conflict != null) {
            throw new SchemaException(types.inference.conflict);
        }
        inferred = types;
        return types;
    }

    /** The failure for an input without columns, or without one that an option names. */
    private @Nullable SchemaException problemOf(Inferred types) {
        if (types.records.children.isEmpty()) {
            return new SchemaException(
                    name() + " has no values to infer columns from; pass " + options.hint(TextOption.SCHEMA));
        }
        Schema schema = types.columns.schema();

        for (ColumnSetting<?> setting : options.named()) {
            if (types.records
                    .withDescendants()
                    .noneMatch(field -> field.rules.path().equals(setting.column()))) {
                return options.general.noSuchColumn(
                        setting.option().method, requireNonNull(setting.column()), types.records.schema());
            }
        }
        String unused = options.general.unusedType(schema);
        return unused == null ? null : options.general.noSuchColumn(TextOption.TYPE.method, unused, schema);
    }

    /** Infers the types from about so many bytes of each file, or of all files together. */
    private Inferred infer(long limit, boolean ofEachFile) throws IOException {
        FieldProfile all = FieldProfile.ofRecords();
        long[] used = {0};
        boolean[] isComplete = {true};
        input.read(Stage.INFERRING, options.general, (part, bytes) -> {
            used[0] = ofEachFile ? 0 : used[0];
            used[0] += profile(part, bytes, limit - used[0], all);
            isComplete[0] &= used[0] < limit;
            return ofEachFile || isComplete[0];
        });
        TypeInference inference = new TypeInference(options, isComplete[0], input.isStream());
        OutputField records = inference.records(all);
        return new Inferred(
                inference, records, new PartitionColumns(input, records.schema(), options.general), isComplete[0]);
    }

    /** Adds what the start of a file holds to {@code all}, and returns how many bytes that was. */
    private long profile(InputPart part, InputStream bytes, long maxBytes, FieldProfile all) throws IOException {
        try (InputStream text = GUNZIP.ifZipped(bytes, part.name())) {
            TextFile file = open(text, part.name());
            FieldProfile own = FieldProfile.ofRecords();
            if (file instanceof CsvFile csv) {
                csv.names.forEach(own::field);
            }
            long count = ParallelParser.parse(
                    file, options, 1, maxBytes, TextFile.Parser::profile, block -> add(block, own, file));
            own.chooseSpellings(file);
            add(own, all, file);
            return count;
        }
    }

    private static void add(FieldProfile later, FieldProfile profile, TextFile file) {
        profile.merge(later);
        if (profile.fields.size() > MAX_COLUMNS && profile.fromJson) {
            throw new LimitExceededException(file.name + " has more than "
                    + CsvFile.count(MAX_COLUMNS, "different key")
                    + " in its rows; nest them in an object, which then becomes a map");
        }
    }

    private TextFile open(InputStream text, String name) throws IOException {

        return isJson ? new JsonFile(text, name, options) : new CsvFile(text, name, options);
    }

    /** @throws TypeMismatch if a value does not fit, and the types of all the input may hold it */
    private void convert(Inferred types, BatchSink sink) throws IOException {
        fileNotes.clear();
        try {
            input.read(Stage.CONVERTING, options.general, (part, bytes) -> {
                try (InputStream text = GUNZIP.ifZipped(bytes, part.name())) {
                    TextFile file = open(text, part.name());
                    OutputField records = types.records.in(file);
                    BatchSink rows = types.columns.addTo(part, sink);
                    ParallelParser.parse(
                            file,
                            options,
                            records.field.leafCount(),
                            ALL_BYTES,
                            (parser, block) -> rows.prepare(parser.convert(block, records)),
                            BatchSink.Delivery::run);
                    fileNotes.addAll(file.notes());
                }
                return true;
            });
        } catch (TypeMismatch e) {
            throw !isFinal(types) && e.mayGoAway(options) ? e : e.toFailure(options, input.isStream());
        }
        isConfirmed = true;
    }
}
