package dev.inlay.benchmarks.engines;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import dev.inlay.benchmarks.cases.Checksum;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The events as CSV, read by FastCSV with no object per row. Dates are compared as text, and scores parsed on a match. */
public final class CsvEvents extends AbstractBaseCsvCallbackHandler<Object> {
    private final char[] category;
    private final char[] first;
    private final char[] last;
    private final char[] score = new char[32];
    private int scoreLength;
    private boolean inRange;
    private long rows;
    private double sum;

    private CsvEvents(EventQuery query) {
        category = query.category().toCharArray();
        first = query.first().toString().toCharArray();
        last = query.last().toString().toCharArray();
    }

    public static Checksum read(Path file, EventQuery query) throws IOException {
        CsvEvents events = new CsvEvents(query);
        try (CsvReader<Object> reader = CsvReader.builder().build(events, file)) {
            reader.skipLines(1);
            reader.forEach(none -> {});
        }
        return new Checksum(events.rows, 0, events.sum);
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
        int end = offset + length;
        if (index == 1) {
            System.arraycopy(buffer, offset, score, 0, length);
            scoreLength = length;
        } else if (index == 2) {
            inRange = Arrays.compare(buffer, offset, end, first, 0, first.length) >= 0
                    && Arrays.compare(buffer, offset, end, last, 0, last.length) <= 0;
        } else if (index == 3 && inRange && Arrays.equals(buffer, offset, end, category, 0, category.length)) {
            rows++;
            sum += Double.parseDouble(new String(score, 0, scoreLength));
        }
    }

    @Override
    protected @Nullable Object buildRecord() {
        return null;
    }
}
