package dev.inlay.cli;

import dev.inlay.cli.shell.Table;
import dev.inlay.io.OutputFile;
import dev.inlay.text.Csv;
import dev.inlay.text.Json;
import dev.inlay.vector.BatchSource;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;

/** The ways to print rows. */
enum RowFormat {
    TABLE,
    JSONL,
    CSV,
    EXCEL_CSV;

    void print(BatchSource rows, OutputStream out) throws IOException {
        switch (this) {
            case TABLE -> Table.print(rows, out);
            case JSONL -> Json.write(rows, out);
            case CSV -> Csv.write(rows, out);
            case EXCEL_CSV -> Csv.write(rows, OutputFile.of(out), Csv.Dialect.EXCEL);
        }
    }

    /** The name that {@code --format} takes. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
