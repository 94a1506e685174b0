package dev.inlay.text;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.CorruptFileException;
import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.dataset.input.ImportOptions;
import dev.inlay.dataset.input.ImportProgress.Stage;
import dev.inlay.dataset.input.Input;
import dev.inlay.io.OutputFile;
import dev.inlay.io.Storage;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.Values;
import dev.inlay.writer.ParquetWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TextSourceTest {
    private static final int EARLY_ROWS = 3000;

    /** Whole numbers for three times the sample, and then a fraction. */
    private static final String LATE_FRACTION = "s,x\n" + ("s".repeat(1000) + ",1\n").repeat(EARLY_ROWS) + "s,2.5\n";

    @TempDir
    Path folder;

    private final List<Stage> passes = new ArrayList<>();
    private final TextOptions countingPasses = TextOptions.defaults().withProgress((stage, read, total) -> {
        if (read == 0) {
            passes.add(stage);
        }
    });

    private Path save(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private static Input stream(String text) {
        return Input.of("upload", new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static List<Map<String, Object>> rows(BatchSource source) throws IOException {
        List<Map<String, Object>> rows = new ArrayList<>();
        source.forEachBatch(batch -> {
            for (int i = 0; i < batch.rowCount(); i++) {
                rows.add(Values.row(batch, i));
            }
        });
        return rows;
    }

    private static List<Object> column(Path parquet, String name) throws IOException {
        try (Dataset data = Dataset.open(parquet)) {
            return rows(data.scan()).stream().map(row -> row.get(name)).toList();
        }
    }

    private static List<Type> types(BatchSource source) throws IOException {
        return source.schema().fields().stream().map(field -> field.type()).toList();
    }

    @Test
    void aCsvFileBecomesParquetInOneLine() throws IOException {
        BatchSource source = Csv.source(save("in.csv", "zip,price,day,ok\n01234,19.99,2024-01-31,true\n"));
        ParquetWriter.to(folder.resolve("out.parquet")).writeAll(source);

        assertThat(types(source)).containsExactly(Type.string(), Type.decimal(18, 2), Type.date(), Type.bool());
        assertThat(column(folder.resolve("out.parquet"), "zip")).containsExactly("01234");
    }

    @Test
    void jsonKeepsItsNesting() throws IOException {
        Path in = save("in.json", "[{\"a\":{\"b\":[1,2]}},{\"c\":\"x\"}]");
        assertThat(rows(Json.source(in))).hasToString("[{a={b=[1, 2]}, c=null}, {a=null, c=x}]");
    }

    @Test
    void valuesThatFitTheSampleAreConvertedInOnePass() throws IOException {
        BatchSource source = Csv.source(save("in.csv", LATE_FRACTION.replace("2.5", "2")), countingPasses);
        ParquetWriter.to(folder.resolve("out.parquet")).writeAll(source);

        assertThat(types(source)).endsWith(Type.int64());
        assertThat(passes).containsExactly(Stage.INFERRING, Stage.CONVERTING);
    }

    @Test
    void aLateValueMakesTheWriteOfAFileStartAgain() throws IOException {
        Path out = folder.resolve("out/out.parquet");
        Files.createDirectories(out.getParent());
        BatchSource source = Csv.source(save("in.csv", LATE_FRACTION), countingPasses);
        ParquetWriter.to(out).sortBy("x").writeAll(source);

        assertThat(column(out, "x")).hasSize(EARLY_ROWS + 1).endsWith(1.0, 2.5);
        assertThat(types(source)).endsWith(Type.float64());
        assertThat(passes).containsExactly(Stage.INFERRING, Stage.CONVERTING, Stage.INFERRING, Stage.CONVERTING);
        assertThat(out.getParent().toFile().list()).containsExactly("out.parquet");
    }

    @Test
    void howeverManyColumnsWidenTheWriteStartsAgainOnce() throws IOException {
        StringBuilder text = new StringBuilder();
        for (int key = 0; key < 12; key++) {
            text.append(("{\"s\":\"" + "s".repeat(1000) + "\",\"k" + key + "\":1}\n").repeat(600));
        }
        BatchSource source = Json.source(save("in.jsonl", text.toString()), countingPasses);
        ParquetWriter.to(folder.resolve("out.parquet")).writeAll(source);

        assertThat(types(source)).hasSize(13);
        assertThat(passes).containsExactly(Stage.INFERRING, Stage.CONVERTING, Stage.INFERRING, Stage.CONVERTING);
    }

    @Test
    void aTargetThatCannotStartAgainGetsTheTypesOfTheWholeInput() throws IOException {
        Path out = folder.resolve("out.parquet");
        try (OutputStream stream = Files.newOutputStream(out)) {
            ParquetWriter.to(stream).writeAll(Csv.source(save("in.csv", LATE_FRACTION), countingPasses));
        }
        assertThat(column(out, "x")).hasSize(EARLY_ROWS + 1).endsWith(1.0, 2.5);
        assertThat(passes).containsExactly(Stage.INFERRING, Stage.CONVERTING);
    }

    @Test
    void anAppendStartsAgainAndAddsEachRowOnce() throws IOException {
        Path lake = folder.resolve("lake");
        DatasetWriter append = DatasetWriter.to(lake).mode(SaveMode.APPEND);
        append.writeAll(Json.source(stream("{\"s\":\"first\"}")));
        append.writeAll(Csv.source(save("in.csv", LATE_FRACTION)));

        assertThat(column(lake, "x")).hasSize(EARLY_ROWS + 2).containsOnlyOnce(2.5, null);
    }

    @Test
    void anAppendKeepsToTheTypesOfTheDataset() throws IOException {
        Path lake = folder.resolve("lake");
        DatasetWriter append = DatasetWriter.to(lake).mode(SaveMode.APPEND);
        append.writeAll(Csv.source(stream("zip,note\n01234,\n")));
        append.writeAll(Csv.source(stream("zip,note\n1.50,7\n")));

        assertThat(column(lake, "zip")).containsExactlyInAnyOrder("01234", "1.50");
        assertThat(column(lake, "note")).containsExactlyInAnyOrder(null, 7L);
    }

    @Test
    void aFolderGivesItsPartitionColumnsAndSaysWhatItLeftOut() throws IOException {
        save("in/day=2024-01-31/a.csv", "n\n1\n");
        save("in/day=2024-01-31/empty.csv", "");
        save("in/day=2024-01-31/_b.csv", "n\n3\n");
        Files.write(save("in/day=2024-02-01/c.csv.gz", ""), gzip("n,m\n2,x\n"));

        BatchSource source = Csv.source(folder.resolve("in"));
        assertThat(rows(source)).hasToString("[{n=1, m=null, day=2024-01-31}, {n=2, m=x, day=2024-02-01}]");
        assertThat(types(source)).endsWith(Type.date());
        assertThat(source.notes())
                .satisfiesExactly(
                        note -> assertThat(note).contains("_b.csv", "hidden"),
                        note -> assertThat(note).contains("empty.csv", "zero bytes"));

        TextOptions asText = TextOptions.defaults().withType("day", "string");
        BatchSource matches = Csv.source(Input.glob(folder + "/in/*/*.csv"), asText);
        assertThat(rows(matches)).extracting(row -> row.get("n")).containsExactly(3L, 1L);
        assertThat(types(matches)).endsWith(Type.string());
    }

    @Test
    void severalFilesAndAStorageAreInputs() throws IOException {
        Input two = Input.of(List.of(save("b.tsv", "n\tm\n2\ta,b\n"), save("a.csv", "n\n1\n")));
        assertThat(rows(Csv.source(two))).hasToString("[{n=2, m=a,b}, {n=1, m=null}]");

        Storage storage = Storage.inMemory();
        assertThatThrownBy(() -> Input.of(storage)).isInstanceOf(NoSuchFileException.class);
        try (OutputFile file = storage.create("k=7/a.jsonl")) {
            byte[] bytes = gzip("{\"n\":1}");
            file.write(bytes, 0, bytes.length);
            file.commit();
        }
        assertThat(rows(Json.source(Input.of(storage)))).hasToString("[{n=1, k=7}]");
    }

    @Test
    void aStreamIsReadOnceAndStaysOpen() throws IOException {
        boolean[] closed = {false};
        InputStream bytes = new ByteArrayInputStream(gzip("n\n1\n")) {
            @Override
            public void close() {
                closed[0] = true;
            }
        };
        Input input = Input.of("upload", bytes);
        assertThat(InputFormat.of(input.parts().get(0), UTF_8)).isEqualTo(InputFormat.CSV);
        BatchSource source = Csv.source(input);

        assertThat(rows(source)).hasToString("[{n=1}]");
        assertThat(types(source)).containsExactly(Type.int64());
        assertThatThrownBy(() -> rows(source)).hasMessage("upload is a stream, whose rows can be read only once");
        assertThat(closed[0]).isFalse();
    }

    @Test
    void aColumnsOwnOptionWinsAndEachOptionLeavesTheOriginalAsItWas() throws IOException {
        String text = "a;b;c;d;e\n1,234;1,234;03/04/2024;03/04/2024;NA\n";
        TextOptions general =
                TextOptions.defaults().withDecimalMark(DecimalMark.COMMA).withDateOrder(DateOrder.DMY);
        TextOptions own = general.withDecimalMark("b", DecimalMark.POINT)
                .withDateOrder("d", DateOrder.MDY)
                .withNull("e", "NA");

        assertThat(rows(Csv.source(stream(text), own)))
                .hasToString("[{a=1.234, b=1234, c=2024-04-03, d=2024-03-04, e=null}]");
        assertThat(rows(Csv.source(stream(text), general)))
                .hasToString("[{a=1.234, b=1.234, c=2024-04-03, d=2024-04-03, e=NA}]");
    }

    @Test
    void theLayoutOfCsvCanBeSpelledOut() throws IOException {
        TextOptions options = TextOptions.defaults()
                .withEncoding(UTF_16)
                .withThreads(1)
                .withSkippedLines(1)
                .withHeader(false)
                .withDelimiter(':')
                .withQuote('\'')
                .withRaggedRows(true)
                .withTrimming()
                .withDateFormat("yyyyMMdd")
                .withSchema(Schema.parse("message m { optional binary name (STRING); optional int32 day (DATE); }"));
        byte[] text = "title\n'é:😀':20240131\n b \n".getBytes(UTF_16);

        assertThat(rows(Csv.source(Input.of("upload", new ByteArrayInputStream(text)), options)))
                .hasToString("[{name=é:😀, day=2024-01-31}, {name=b, day=null}]");
    }

    @Test
    void notesAdviseInJavaOrInTheCallersWords() throws IOException {
        String text = "zip,day\n01234,03/04/2024\n99999,03/04/2024\n";
        BatchSource source = Csv.source(stream(text));
        rows(source);
        assertThat(source.notes())
                .satisfiesExactly(
                        note -> assertThat(note).endsWith("withType(\"zip\", \"int64\") accepts that"),
                        note -> assertThat(note)
                                .endsWith("withDateOrder(\"day\", DMY) or withDateOrder(\"day\", MDY) decides"));

        ImportOptions form = ImportOptions.defaults().withHintFormat(hint -> "[" + hint.value() + "]");
        BatchSource inForm = Csv.source(stream(text), TextOptions.of(form));
        rows(inForm);
        assertThat(inForm.notes().get(1)).endsWith("[DMY] or [MDY] decides");
    }

    @Test
    void everyOptionThatIsRecommendedExists() {
        assertThat(Arrays.stream(TextOptions.class.getMethods()).map(Method::getName))
                .containsAll(Arrays.stream(TextOption.values())
                        .map(option -> option.method)
                        .toList());
    }

    @Test
    void badInputIsALibraryExceptionThatAdvisesInJava() throws IOException {
        assertThatThrownBy(() -> rows(Csv.source(stream("a,b\n1,2\n3\n"))))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContainingAll("upload, line 3", "withRaggedRows(true)");
        assertThatThrownBy(() -> rows(Json.source(stream("{\"a\":1}\n{a"))))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("upload, line 2 is not JSON");
        assertThatThrownBy(() ->
                        rows(Csv.source(stream("a\nx\n"), TextOptions.defaults().withType("a", Type.int32()))))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("line 2", "withType(\"a\", \"string\")", "withNull(\"a\", TEXT)");
        assertThatThrownBy(() ->
                        rows(Csv.source(stream("a\n1\n"), TextOptions.defaults().withType("b", Type.int32()))))
                .isInstanceOf(SchemaException.class)
                .hasMessage("withType names 'b', but the columns are a");
        assertThatThrownBy(() -> TextOptions.defaults().withType("a", "integer"))
                .isInstanceOf(IllegalArgumentException.class);

        byte[] zipped = gzip(LATE_FRACTION);
        Path cut = Files.write(folder.resolve("cut.csv.gz"), Arrays.copyOf(zipped, zipped.length - 4));
        assertThatThrownBy(() -> rows(Csv.source(cut)))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("cut.csv.gz cannot be unzipped");
        Path latin = Files.write(folder.resolve("latin.csv"), new byte[] {'a', '\n', (byte) 0x81});
        assertThatThrownBy(() -> rows(Csv.source(latin))).hasMessageContaining("withEncoding(Charset.forName(");
        TextOptions windows = TextOptions.defaults().withEncoding(Charset.forName("windows-1252"));
        assertThatThrownBy(() -> rows(Csv.source(latin, windows)))
                .isInstanceOf(CorruptFileException.class)
                .hasMessageContaining("bytes that are not windows-1252");
    }

    @Test
    void progressEndsAtTheSizeOfTheInput() throws IOException {
        Path in = save("in.csv", LATE_FRACTION);
        long[] last = new long[2];
        rows(Csv.source(in, TextOptions.defaults().withProgress((stage, read, total) -> {
            last[0] = read;
            last[1] = total;
        })));
        assertThat(last).containsOnly(Files.size(in));
    }

    @Test
    void aCallbackOrAnInterruptCancelsAndLeavesNothing() throws IOException {
        Path in = save("in.csv", LATE_FRACTION);
        ParquetWriter out = ParquetWriter.to(folder.resolve("out.parquet"));
        TextOptions cancelling = TextOptions.defaults().withProgress((stage, read, total) -> {
            if (stage == Stage.CONVERTING && read > total / 2) {
                throw new CancellationException();
            }
        });
        assertThatThrownBy(() -> out.writeAll(Csv.source(in, cancelling))).isInstanceOf(CancellationException.class);

        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> out.writeAll(Csv.source(stream("a\n1\n")))).isInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(folder.toFile().list()).containsExactly("in.csv");
    }
}
