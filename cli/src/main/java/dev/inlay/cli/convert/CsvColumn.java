package dev.inlay.cli.convert;

import static dev.inlay.cli.convert.CsvRecords.end;
import static dev.inlay.cli.convert.CsvRecords.isQuoted;
import static dev.inlay.cli.convert.CsvRecords.length;
import static dev.inlay.cli.convert.CsvRecords.start;

import dev.inlay.cli.convert.Changes.Change;
import dev.inlay.schema.Kind;
import dev.inlay.schema.Schema;
import dev.inlay.schema.TimeUnit;
import dev.inlay.schema.Type;
import dev.inlay.vector.BatchBuilder;
import dev.inlay.vector.BinaryVector;
import dev.inlay.vector.ColumnVector;
import dev.inlay.vector.DoubleVector;
import dev.inlay.vector.IntVector;
import dev.inlay.vector.LongVector;
import dev.inlay.vector.VectorBuilder;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;

/**
 * Turns the fields of one column into a vector, in memory that it reuses. Text stays in the block. The inferred types
 * have a short loop for their usual spelling, which leaves every other value to {@link ValueParser}.
 */
final class CsvColumn {
    /** A field that is missing, or that the user calls null. It has no length. */
    static final long NULL = 1L << 32;

    private static final int ISO_SECONDS_LENGTH = 19;
    private static final int MICRO_DIGITS = 6;

    private enum Loop {
        TEXT,
        EXACT,
        DOUBLES,
        DATES,
        TIMESTAMPS,
        NONE
    }

    private final Target target;
    private final ValueParser values;
    private final boolean spaced;
    private final boolean trims;
    private final Loop loop;

    /** The values that no loop took, and their rows. */
    private final BatchBuilder others;

    private int[] otherRows = {};
    private int otherCount;

    private int[] ints = {};
    private int[] lengths = {};
    private long[] longs = {};
    private double[] doubles = {};
    private long[] validity = {};
    private boolean hasNulls;

    /** @param spaced whether the file has a space after each delimiter */
    CsvColumn(Target target, ValueParser values, boolean spaced) {
        this.target = target;
        this.values = values;
        this.spaced = spaced;
        trims = spaced || target.reading.options().trim() != null;
        others = new BatchBuilder(Schema.of(target.field));
        Type type = target.field.type();
        boolean iso = target.reading.options().dateFormat() == null;
        if (target.kind == Kind.STRING) {
            loop = Loop.TEXT;
        } else if (type.equals(Type.int64()) || (target.scale <= 18 && type.equals(Type.decimal(18, target.scale)))) {
            loop = Loop.EXACT;
        } else if (target.kind == Kind.DOUBLE) {
            loop = Loop.DOUBLES;
        } else if (target.kind == Kind.DATE && iso) {
            loop = Loop.DATES;
        } else {
            loop = target.kind == Kind.TIMESTAMP && target.unit == TimeUnit.MICROS && iso ? Loop.TIMESTAMPS : Loop.NONE;
        }
    }

    /** @param lines gives the line of a row, where the block's first is 1 */
    ColumnVector read(Block block, long[] fields, int count, IntUnaryOperator lines) {
        IntFunction<String> place = row -> block.place(lines.applyAsInt(row));
        reserve(fields.length);
        switch (loop) {
            case TEXT -> readText(block.bytes, fields, count);
            case EXACT -> readExact(block, fields, count);
            case DOUBLES -> readDoubles(block, fields, count);
            case DATES -> readDates(block.bytes, fields, count);
            case TIMESTAMPS -> readTimestamps(block.bytes, fields, count);
            case NONE -> {
                Arrays.setAll(otherRows, row -> row);
                otherCount = count;
                return readOthers(block, fields, lines, place);
            }
        }
        if (loop == Loop.TEXT) {
            checkText(block, fields, place);
            noteTrimming(block, fields, count, lines);
            if (target.json) {
                checkJson(block.bytes, count, place);
            }
            return BinaryVector.of(block.bytes, ints, lengths, count, hasNulls ? validity : null);
        }
        takeNulls(block.bytes, fields);
        if (otherCount > 0) {
            merge(readOthers(block, fields, lines, place));
        }
        long[] present = hasNulls ? validity : null;
        return switch (loop) {
            case DATES -> IntVector.of(ints, count, present);
            case DOUBLES -> DoubleVector.of(doubles, count, present);
            default -> LongVector.of(longs, count, present);
        };
    }

    private void reserve(int rows) {
        if (otherRows.length < rows) {
            otherRows = new int[rows];
            ints = new int[loop == Loop.TEXT || loop == Loop.DATES ? rows : 0];
            lengths = new int[loop == Loop.TEXT ? rows : 0];
            longs = new long[loop == Loop.EXACT || loop == Loop.TIMESTAMPS ? rows : 0];
            doubles = new double[loop == Loop.DOUBLES ? rows : 0];
            validity = new long[(rows + 63) / 64];
        }
        Arrays.fill(validity, -1L);
        hasNulls = false;
        otherCount = 0;
    }

    private void readText(byte[] bytes, long[] fields, int count) {
        for (int row = 0; row < count; row++) {
            long field = fields[row];
            int from = start(field);
            int to = end(field);
            if (trims && !isQuoted(field)) {
                from = Ascii.trimStart(bytes, from, to);
                to = Ascii.trimEnd(bytes, from, to);
            }
            ints[row] = from;
            lengths[row] = to - from;
            if (from == to || target.vacant) {
                otherRows[otherCount++] = row;
            }
        }
    }

    private void noteTrimming(Block block, long[] fields, int count, IntUnaryOperator lines) {
        for (int row = 0; trims && !spaced && row < count && wants(Change.TRIM, block); row++) {
            if (lengths[row] < length(fields[row])) {
                Example example = block.example(start(fields[row]), end(fields[row]), lines.applyAsInt(row));
                target.reading.changes().add(Change.TRIM.bit(), block, example);
            }
        }
    }

    private boolean wants(Change change, Block block) {
        return target.reading.changes().wants(change.bit(), block);
    }

    /** The loops report no changes, so they take no decimal comma until one has been reported. */
    private boolean awaitsComma(Block block) {
        return target.spelling.mark() == ',' && wants(Change.MARKS, block);
    }

    private void checkJson(byte[] bytes, int count, IntFunction<String> place) {
        for (int row = 0; row < count; row++) {
            int from = ints[row];
            int to = from + lengths[row];
            if ((validity[row >> 6] & (1L << row)) != 0 && !JsonRecords.isValue(bytes, from, to)) {
                throw misfit(place, row, Misfit.shown(bytes, from, to));
            }
        }
    }

    private void checkText(Block block, long[] fields, IntFunction<String> place) {
        for (int i = 0; i < otherCount; i++) {
            int row = otherRows[i];
            if (!CsvRecords.isBlank(block, fields[row])) {
                throw misfit(place, row, Misfit.shown(block.bytes, start(fields[row]), end(fields[row])));
            } else if (lengths[row] == 0 && !isQuoted(fields[row])) {
                checkNullable(place, row);
                setNull(row);
            }
        }
    }

    private void readExact(Block block, long[] fields, int count) {
        byte[] bytes = block.bytes;
        boolean takesNone = target.scale > 0 ? awaitsComma(block) : target.spelling.needsMark();
        int scale = takesNone ? -1 : target.scale;
        NumberText number = values.number;
        byte mark = target.spelling.mark();
        for (int row = 0; row < count; row++) {
            long field = fields[row];
            int minus = minus(bytes, field);
            long digits = number.parsePlain(bytes, start(field) + minus, end(field), mark);
            longs[row] = (digits ^ -minus) + minus;
            if (digits < minus || number.scale != scale) {
                otherRows[otherCount++] = row;
            }
        }
    }

    private void readDoubles(Block block, long[] fields, int count) {
        byte[] bytes = block.bytes;
        // A double gives back neither 250 nor 250.00 as it is written.
        boolean awaitsChange = !target.reading.declared() && wants(Change.SPELLING, block);
        int leastScale = awaitsComma(block) ? Integer.MAX_VALUE : awaitsChange || target.spelling.needsMark() ? 1 : 0;
        NumberText number = values.number;
        byte mark = target.spelling.mark();
        for (int row = 0; row < count; row++) {
            long field = fields[row];
            int minus = minus(bytes, field);
            long digits = number.parsePlain(bytes, start(field) + minus, end(field), mark);
            double value = digits < 0 ? Double.NaN : Doubles.printedAs(digits, number.scale);
            doubles[row] = value * (1 - 2 * minus);
            if (Double.isNaN(value)
                    || number.scale < leastScale
                    || (awaitsChange && number.scale > 1 && bytes[end(field) - 1] == '0')) {
                otherRows[otherCount++] = row;
            }
        }
    }

    /** 1 for a minus sign, or else 0. */
    private static int minus(byte[] bytes, long field) {
        return length(field) > 0 && bytes[start(field)] == '-' ? 1 : 0;
    }

    private void readDates(byte[] bytes, long[] fields, int count) {
        for (int row = 0; row < count; row++) {
            long field = fields[row];
            int day =
                    length(field) == TimeText.ISO_DATE_LENGTH ? TimeText.isoDay(bytes, start(field)) : TimeText.NO_DAY;
            ints[row] = day;
            if (day == TimeText.NO_DAY) {
                otherRows[otherCount++] = row;
            }
        }
    }

    private void readTimestamps(byte[] bytes, long[] fields, int count) {
        int zone = target.instant ? 1 : 0;
        for (int row = 0; row < count; row++) {
            int from = start(fields[row]);
            int to = end(fields[row]) - zone;
            if (to - from >= ISO_SECONDS_LENGTH && (zone == 0 || bytes[to] == 'Z')) {
                int day = TimeText.isoDay(bytes, from);
                int second = TimeText.isoSecond(bytes, from + TimeText.ISO_DATE_LENGTH);
                long micros = to - from == ISO_SECONDS_LENGTH ? 0 : micros(bytes, from + ISO_SECONDS_LENGTH, to);
                longs[row] = ((long) day * TimeText.SECONDS_PER_DAY + second) * 1_000_000 + micros;
                if (day != TimeText.NO_DAY && second >= 0 && micros >= 0) {
                    continue;
                }
            }
            otherRows[otherCount++] = row;
        }
    }

    /** A point and up to six digits as microseconds, or -1. */
    private static long micros(byte[] bytes, int point, int to) {
        int count = to - point - 1;
        if (bytes[point] != '.' || count < 1 || count > MICRO_DIGITS || to > bytes.length - Long.BYTES) {
            return -1;
        }
        long word = Ascii.digitValues(bytes, point + 1, count);
        return Ascii.nonDigits(word) != 0 ? -1 : Ascii.number(word) * NumberText.POWERS[MICRO_DIGITS - count];
    }

    /** Takes the nulls out of the other rows. A blank that is not null stays, and does not fit when its turn comes. */
    private void takeNulls(byte[] bytes, long[] fields) {
        int kept = 0;
        for (int i = 0; i < otherCount; i++) {
            int row = otherRows[i];
            if (isNull(bytes, fields[row]) && target.field.nullable()) {
                setNull(row);
            } else {
                otherRows[kept++] = row;
            }
        }
        otherCount = kept;
    }

    private boolean isNull(byte[] bytes, long field) {
        int blank = isQuoted(field) ? Reading.QUOTED : Reading.BARE;
        return !hasValue(bytes, field) && (field == NULL || (target.reading.blanks() & blank) != 0);
    }

    private boolean hasValue(byte[] bytes, long field) {
        return Ascii.trimStart(bytes, start(field), end(field)) < end(field)
                || (target.kind == Kind.BINARY && isQuoted(field));
    }

    private ColumnVector readOthers(Block block, long[] fields, IntUnaryOperator lines, IntFunction<String> place) {
        byte[] bytes = block.bytes;
        others.clear();
        VectorBuilder out = others.column(0);
        for (int i = 0; i < otherCount; i++) {
            int row = otherRows[i];
            long field = fields[row];
            if (hasValue(bytes, field)) {
                int from = Ascii.trimStart(bytes, start(field), end(field));
                int to = Ascii.trimEnd(bytes, from, end(field));
                if (!values.append(target, target.spelling, out, bytes, from, to)) {
                    throw misfit(place, row, Misfit.shown(bytes, from, to));
                } else if (target.reading.changes().wants(values.changes, block)) {
                    target.reading.changes().add(values.changes, block, block.example(from, to, lines.applyAsInt(row)));
                }
            } else if (isNull(bytes, field)) {
                checkNullable(place, row);
                out.appendNull();
            } else {
                throw misfit(place, row, isQuoted(field) ? "empty text (see --null)" : "null beside empty text");
            }
        }
        others.endRows(otherCount);
        return others.build().column(0);
    }

    /** Puts the other values in their rows. */
    private void merge(ColumnVector rest) {
        for (int i = 0; i < otherCount; i++) {
            if (rest instanceof LongVector source) {
                longs[otherRows[i]] = source.array()[i];
            } else if (rest instanceof IntVector source) {
                ints[otherRows[i]] = source.array()[i];
            } else {
                doubles[otherRows[i]] = ((DoubleVector) rest).array()[i];
            }
        }
    }

    private void setNull(int row) {
        validity[row >> 6] &= ~(1L << row);
        hasNulls = true;
    }

    private void checkNullable(IntFunction<String> place, int row) {
        if (!target.field.nullable()) {
            throw misfit(place, row, "null");
        }
    }

    private Misfit misfit(IntFunction<String> place, int row, String value) {
        return Misfit.ofValue(place.apply(row), value, target.field.name(), target);
    }
}
