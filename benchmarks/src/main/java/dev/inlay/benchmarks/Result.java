package dev.inlay.benchmarks;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What a trial measured.
 *
 * @param compiling the time that the JIT worked during the runs that count, over their own
 */
record Result(
        String id, String unit, double median, double min, double max, long runs, long bytesWritten, double compiling) {
    private static final List<String> HEADER =
            List.of("name", "unit", "median", "min", "max", "runs", "bytes_written", "compiling");

    static Result of(List<String> fields) {
        return new Result(
                fields.get(0),
                fields.get(1),
                Double.parseDouble(fields.get(2)),
                Double.parseDouble(fields.get(3)),
                Double.parseDouble(fields.get(4)),
                Long.parseLong(fields.get(5)),
                Long.parseLong(fields.get(6)),
                Double.parseDouble(fields.get(7)));
    }

    List<String> fields() {
        return Stream.of(id, unit, median, min, max, runs, bytesWritten, compiling)
                .map(Object::toString)
                .toList();
    }

    static List<Result> readCsv(Path file) throws IOException {
        try (CsvReader<CsvRecord> csv = CsvReader.builder().ofCsvRecord(file)) {
            return csv.stream().skip(1).map(record -> of(record.getFields())).toList();
        }
    }

    static void writeCsv(Collection<Result> results, Path file) throws IOException {
        try (CsvWriter csv = CsvWriter.builder().build(Files.newBufferedWriter(file))) {
            csv.writeRecord(HEADER);
            results.forEach(result -> csv.writeRecord(result.fields()));
        }
    }

    @Override
    public String toString() {
        String warning = compiling < Jit.QUIET_SHARE ? "" : ", JIT busy " + Math.round(100 * compiling) + "%";
        return String.format(
                Locale.ROOT, "%-52s %9.3f %s  (%.3f to %.3f, n = %d%s)", id, median, unit, min, max, runs, warning);
    }
}
