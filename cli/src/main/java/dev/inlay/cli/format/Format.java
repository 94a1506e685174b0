package dev.inlay.cli.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.schema.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;

/** The ways to print rows. */
public enum Format {
    /** For people: aligned, with long text shortened. */
    TABLE,
    /** One JSON object a line, exact. */
    JSONL,
    /** RFC 4180 with line feeds, exact. */
    CSV,
    /** CSV for spreadsheets: with a byte order mark and CRLF, and with formulas defused. */
    EXCEL_CSV;

    /** Beyond this many threads, reading and writing are the limit. */
    private static final int MAX_THREADS = 8;

    public void print(Schema schema, Batches batches, OutputStream out) throws IOException {
        print(schema, batches, out, Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()));
    }

    void print(Schema schema, Batches batches, OutputStream out, int threads) throws IOException {
        if (this == TABLE) {
            new TablePrinter(schema, out).print(batches);
            return;
        } else if (this != JSONL) {
            printHeader(schema, out);
        }
        new LinePrinter(batches, () -> lines(schema), out, threads).print();
    }

    private StructCells lines(Schema schema) {
        return this == JSONL
                ? StructCells.jsonObject(schema.fields(), new byte[0], lineEnd())
                : StructCells.csvRecord(schema.fields(), csvSyntax(), lineEnd());
    }

    private void printHeader(Schema schema, OutputStream out) throws IOException {
        Bytes header = new Bytes();
        if (this == EXCEL_CSV) {
            header.add("\uFEFF".getBytes(UTF_8));
        }
        for (int i = 0; i < schema.fields().size(); i++) {
            if (i > 0) {
                header.add(',');
            }
            csvSyntax().writeText(schema.field(i).name(), header);
        }
        header.add(lineEnd().getBytes(UTF_8));
        out.write(header.array, 0, header.size);
    }

    private Syntax csvSyntax() {
        return this == EXCEL_CSV ? Syntax.EXCEL : Syntax.CSV;
    }

    private String lineEnd() {
        return this == EXCEL_CSV ? "\r\n" : "\n";
    }

    /** The name that {@code --format} takes. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
