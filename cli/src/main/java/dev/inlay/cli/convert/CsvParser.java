package dev.inlay.cli.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Text;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Surveys or converts blocks of CSV, a column at a time. */
final class CsvParser implements TextFile.Parser {
    private final CsvFile file;
    private final CsvRecords records;
    private final ValueParser values;
    private final byte[][] nulls;
    private final List<ColumnBuffer> columns = new ArrayList<>();

    /** The records that are rows. */
    private int[] rows = {};

    private int rowCount;

    /** How many columns the block has values for, or the header names. */
    private int width;

    CsvParser(CsvFile file) {
        this.file = file;
        records = new CsvRecords(file.delimiter, file.options.quote);
        values = new ValueParser(file.options);
        nulls = file.options.nulls.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    /** Finds the rows, and returns how many were left out that might be rows of nulls. */
    private int parse(Block block) {
        records.parse(block);
        if (rows.length < records.count()) {
            rows = new int[records.count() + records.count() / 8];
        }
        int named = file.names.size();
        int leftOut = 0;
        rowCount = 0;
        width = named;
        for (int record = 0; record < records.count(); record++) {
            int fields = records.width(record);
            int filled = records.filledWidth(block, record);
            if (filled == 0 && !isRow(record)) {
                leftOut += fields >= named || named == 1 ? 1 : 0;
                continue;
            }
            if (!file.options.ragged && filled > 0 && (fields < named || filled > file.width)) {
                throw new CommandException(block.place(records.line(record)) + " has " + Text.count(fields, "field")
                        + ", but the header has " + file.width
                        + ". Mend the line, or see --delimiter, --skip and --quote;"
                        + " --ragged accepts such rows");
            }
            width = Math.max(width, filled);
            rows[rowCount++] = record;
        }
        return leftOut;
    }

    /** Whether a record without values counts: empty text in quotes is a value. */
    private boolean isRow(int record) {
        int fields = records.width(record);
        for (int i = 0; i < fields; i++) {
            if (records.isQuoted(records.firstField(record) + i)) {
                return true;
            }
        }
        return file.options.keepEmptyRows && (fields >= file.names.size() || file.names.size() == 1);
    }

    /** The field of a row in a column, or -1 if it has none or one that the user calls null. */
    private int field(Block block, int row, int column) {
        int record = rows[row];
        if (column >= records.width(record)) {
            return -1;
        }
        int field = records.firstField(record) + column;
        return nulls.length > 0 && isNullWord(block.bytes, field) ? -1 : field;
    }

    private boolean isNullWord(byte[] bytes, int field) {
        int end = records.start(field) + records.length(field);
        int from = Ascii.trimStart(bytes, records.start(field), end);
        int to = Ascii.trimEnd(bytes, from, end);
        for (byte[] word : nulls) {
            if (Arrays.equals(bytes, from, to, word, 0, word.length)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Shape survey(Block block) {
        parse(block);
        Shape shape = Shape.ofRecords();
        for (int column = 0; column < width; column++) {
            Shape field = shape.field(file.nameOf(column));
            field.fromSemicolons = file.delimiter == ';';
            survey(block, column, field.values);
        }
        return shape;
    }

    private void survey(Block block, int column, Evidence evidence) {
        byte[] bytes = block.bytes;
        for (int row = 0; row < rowCount && !evidence.isSettled(); row++) {
            int field = field(block, row, column);
            if (field < 0) {
                continue;
            }
            int start = records.start(field);
            int end = start + records.length(field);
            int from = Ascii.trimStart(bytes, start, end);
            int to = Ascii.trimEnd(bytes, from, end);
            long line = block.firstLine + records.line(rows[row]) - 1;
            if (from == to) {
                evidence.blanks |= records.isQuoted(field) ? Spelling.QUOTED : Spelling.BARE;
            } else {
                evidence.addField(values, bytes, from, to, line);
            }
            if (to - from < end - start && evidence.spaced == null && !file.trims && !records.isQuoted(field)) {
                evidence.spaced = new Evidence.Example(bytes, start, end, line);
            }
        }
    }

    @Override
    public Batch convert(Block block, Target target) {
        file.emptyRows.add(parse(block));
        int[] sources = new int[target.children.size()];
        Arrays.fill(sources, Integer.MAX_VALUE);
        for (int column = 0; column < width; column++) {
            int position = target.position(file.nameOf(column));
            if (position < 0) {
                int row = 0;
                while (row < rowCount - 1 && records.filledWidth(block, rows[row]) <= column) {
                    row++;
                }
                String place = column < file.names.size() ? block.file : block.place(records.line(rows[row]));
                throw Misfit.ofName(place, file.nameOf(column));
            }
            sources[position] = column;
        }
        List<ColumnVector> vectors = new ArrayList<>();
        for (int i = 0; i < sources.length; i++) {
            if (columns.size() == i) {
                columns.add(new ColumnBuffer(target.children.get(i)));
            }
            vectors.add(columns.get(i).read(block, sources[i]));
        }
        return Batch.of(target.schema(), rowCount, vectors);
    }

    /** The memory of one output column. Text stays in the block. */
    private final class ColumnBuffer {
        private final Target target;
        private final BatchBuilder builder;
        private int[] starts = {};
        private int[] lengths = {};
        private long[] validity = {};

        ColumnBuffer(Target target) {
            this.target = target;
            builder = new BatchBuilder(Schema.of(target.field));
        }

        ColumnVector read(Block block, int column) {
            return target.kind == Kind.STRING ? readText(block, column) : readValues(block, column);
        }

        private ColumnVector readText(Block block, int column) {
            if (starts.length < rowCount) {
                starts = new int[rows.length];
                lengths = new int[rows.length];
                validity = new long[(rows.length + 63) / 64];
            }
            Arrays.fill(validity, -1L);
            boolean hasNulls = false;
            for (int row = 0; row < rowCount; row++) {
                int field = field(block, row, column);
                int from = field < 0 ? 0 : records.start(field);
                int to = field < 0 ? 0 : from + records.length(field);
                boolean bare = field < 0 || !records.isQuoted(field);
                if (file.trims && bare) {
                    from = Ascii.trimStart(block.bytes, from, to);
                    to = Ascii.trimEnd(block.bytes, from, to);
                }
                starts[row] = from;
                lengths[row] = to - from;
                if (from == to && bare) {
                    checkNullable(block, row);
                    validity[row >> 6] &= ~(1L << row);
                    hasNulls = true;
                } else if (target.vacant && !records.isBlank(block, field)) {
                    throw misfit(block, row, Misfit.shown(block.bytes, from, to));
                }
            }
            return BinaryVector.of(block.bytes, starts, lengths, rowCount, hasNulls ? validity : null);
        }

        private ColumnVector readValues(Block block, int column) {
            byte[] bytes = block.bytes;
            builder.clear();
            VectorBuilder out = builder.column(0);
            for (int row = 0; row < rowCount; row++) {
                int field = field(block, row, column);
                int start = field < 0 ? 0 : records.start(field);
                int end = field < 0 ? 0 : start + records.length(field);
                int from = Ascii.trimStart(bytes, start, end);
                int to = Ascii.trimEnd(bytes, from, end);
                if (from < to || (target.kind == Kind.BINARY && field >= 0 && records.isQuoted(field))) {
                    if (!values.append(target, out, bytes, from, to)) {
                        throw misfit(block, row, Misfit.shown(bytes, from, to));
                    }
                } else if (field < 0
                        || (target.spelling.blanks() & (records.isQuoted(field) ? Spelling.QUOTED : Spelling.BARE))
                                != 0) {
                    checkNullable(block, row);
                    out.appendNull();
                } else {
                    throw misfit(
                            block, row, records.isQuoted(field) ? "empty text (see --null)" : "null beside empty text");
                }
            }
            builder.endRows(rowCount);
            return builder.build().column(0);
        }

        private void checkNullable(Block block, int row) {
            if (!target.field.nullable()) {
                throw misfit(block, row, "null");
            }
        }

        private Misfit misfit(Block block, int row, String value) {
            return Misfit.ofValue(block.place(records.line(rows[row])), value, target.field.name(), target);
        }
    }
}
