package dev.inlay.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.CorruptFileException;
import dev.inlay.text.ValueChanges.Change;
import dev.inlay.vector.Batch;
import dev.inlay.vector.ColumnVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Profiles or converts blocks of CSV, a column at a time. */
final class CsvParser implements TextFile.Parser {
    /** The text of so many rows stays in the fastest cache while each column reads its part. */
    private static final int STEP_ROWS = 256;

    private final CsvFile file;
    private final CsvRecords records;
    private final ValueParser values;
    private final List<CsvColumn> columns = new ArrayList<>();

    /** The records that are rows. */
    private int[] rows = {};

    /** One column's field in each row of a step. */
    private final long[] fields = new long[STEP_ROWS];

    private int rowCount;

    /** How many columns the block has values for, or the header names. */
    private int width;

    /** Whether every record is a row, and has exactly that many fields. */
    private boolean isEven;

    CsvParser(CsvFile file) {
        this.file = file;
        records = new CsvRecords(file.delimiter, file.options.quote);
        values = new ValueParser(file.name);
    }

    /** Finds the rows, and returns how many were left out that might be rows of nulls. */
    private int parse(InputBlock block) {
        records.parse(block);
        if (rows.length < records.count()) {
            rows = new int[records.count() + records.count() / 8];
        }
        int named = file.names.size();
        int leftOut = 0;
        rowCount = 0;
        width = named;
        int differences = 0;
        for (int record = 0; record < records.count(); record++) {
            int count = records.width(record);
            int filled = records.filledWidth(block, record);
            if (filled == 0 && !isRow(record)) {
                leftOut += count >= named || named == 1 ? 1 : 0;
                continue;
            }
            if (!file.options.ragged && filled > 0 && (count < named || filled > file.width)) {
                throw new CorruptFileException(
                        block.place(records.line(record)) + " has " + CsvFile.count(count, "field")
                                + ", but the header has " + file.width
                                + ". Mend the line, or see " + file.options.hint(TextOption.DELIMITER) + ", "
                                + file.options.hint(TextOption.SKIP) + " and " + file.options.hint(TextOption.QUOTE)
                                + "; " + file.options.hint(TextOption.RAGGED_ROWS, true) + " accepts such rows");
            }
            width = Math.max(width, filled);
            differences |= count ^ named;
            rows[rowCount++] = record;
        }
        isEven = differences == 0 && rowCount == records.count();
        return leftOut;
    }

    /** Whether a record without values counts: empty text in quotes is a value. */
    private boolean isRow(int record) {
        int count = records.width(record);
        for (int i = 0; i < count; i++) {
            if (CsvRecords.isQuoted(records.field(record, i))) {
                return true;
            }
        }
        return file.options.keepEmptyRows && (count >= file.names.size() || file.names.size() == 1);
    }

    /**
     * Fills {@link #fields} with a column's, for the step that begins at row {@code first}, and puts nulls in the place of
     * the words that mean null. Returns how many rows the step has.
     */
    private int gather(InputBlock block, int column, int first, ColumnOptions options, @Nullable ValueChanges changes) {
        int count = Math.min(STEP_ROWS, rowCount - first);
        if (isEven && column < width) {
            records.gatherEvenly(first, count, column, width, fields);
        } else {
            records.gather(rows, first, count, column, CsvColumn.NULL, fields);
        }
        for (ColumnSetting<String> word : options.nulls()) {
            putNulls(block, first, count, word.value().getBytes(UTF_8), word.isGeneral() ? changes : null);
        }
        return count;
    }

    private void putNulls(InputBlock block, int first, int count, byte[] word, @Nullable ValueChanges changes) {
        for (int i = 0; i < count; i++) {
            long field = fields[i];
            int from = Ascii.trimStart(block.bytes, CsvRecords.start(field), CsvRecords.end(field));
            int to = Ascii.trimEnd(block.bytes, from, CsvRecords.end(field));
            if (Arrays.equals(block.bytes, from, to, word, 0, word.length)) {
                fields[i] = CsvColumn.NULL;
                boolean wasNull = field == CsvColumn.NULL || field == CsvRecords.EMPTY;
                if (changes != null && !wasNull && changes.wants(Change.NULL.bit(), block)) {
                    changes.add(Change.NULL.bit(), block, block.example(from, to, lineOf(first + i)));
                }
            }
        }
    }

    private int lineOf(int row) {
        return records.line(rows[row]);
    }

    @Override
    public FieldProfile profile(InputBlock block) {
        parse(block);
        FieldProfile profile = FieldProfile.ofRecords();
        for (int column = 0; column < width; column++) {
            FieldProfile field = profile.field(file.nameOf(column));
            ColumnOptions options = file.options.of(field.path);
            for (int first = 0; first < rowCount && !field.values.isSettled(); first += STEP_ROWS) {
                profile(block, column, first, field.values, options);
            }
        }
        return profile;
    }

    private void profile(InputBlock block, int column, int first, ValueProfile seen, ColumnOptions options) {
        boolean trims = file.spaced || options.trim() != null;
        byte[] bytes = block.bytes;
        int count = gather(block, column, first, options, null);
        long linesBefore = block.line(0);
        for (int i = 0; i < count && !seen.isSettled(); i++) {
            long field = fields[i];
            if (field == CsvColumn.NULL) {
                continue;
            }
            int start = CsvRecords.start(field);
            int end = CsvRecords.end(field);
            int from = Ascii.trimStart(bytes, start, end);
            int to = Ascii.trimEnd(bytes, from, end);
            long line = linesBefore + lineOf(first + i);
            if (from == to) {
                seen.blanks |= CsvRecords.isQuoted(field) ? ParseRules.QUOTED : ParseRules.BARE;
            } else {
                seen.addField(values, options.datePattern(), bytes, from, to, line);
            }
            if (to - from < end - start && seen.spaced == null && !trims && !CsvRecords.isQuoted(field)) {
                seen.spaced = new ExampleValue(bytes, start, end, block.file, line);
            }
        }
    }

    @Override
    public Batch convert(InputBlock block, OutputField output) {
        file.emptyRows.add(parse(block));
        int[] sources = new int[output.children.size()];
        // No row reaches the column beyond the widest.
        Arrays.fill(sources, block.length + 1);
        for (int column = 0; column < width; column++) {
            int position = output.position(file.nameOf(column), column);
            if (position < 0) {
                int row = 0;
                while (row < rowCount - 1 && records.filledWidth(block, rows[row]) <= column) {
                    row++;
                }
                String place = column < file.names.size() ? block.file : block.place(lineOf(row));
                throw TypeMismatch.ofName(place, file.nameOf(column));
            }
            sources[position] = column;
        }
        for (int i = 0; i < sources.length; i++) {
            if (columns.size() == i) {
                columns.add(new CsvColumn(output.children.get(i), values, file, this::lineOf));
            }
            columns.get(i).begin(rows.length);
        }
        for (int first = 0; first < rowCount; first += STEP_ROWS) {
            for (int i = 0; i < sources.length; i++) {
                ParseRules rules = output.children.get(i).rules;
                int count = gather(block, sources[i], first, rules.options(), rules.changes());
                columns.get(i).read(block, fields, first, count);
            }
        }
        List<ColumnVector> vectors = new ArrayList<>();
        for (CsvColumn column : columns) {
            vectors.add(column.finish(block, rowCount));
        }
        return Batch.of(output.schema(), rowCount, vectors);
    }
}
