package dev.inlay.cli.convert;

import org.jspecify.annotations.Nullable;

/** What the single values of a column look like. Merging the evidence of blocks gives that of the whole input. */
final class Evidence {
    /** A value to show to the user. */
    record Example(String value, long line) {
        Example(byte[] bytes, int from, int to, long line) {
            this(Misfit.shown(bytes, from, to), line);
        }

        @Override
        public String toString() {
            return value + " in line " + line;
        }
    }

    /** How many values there are that are not empty. */
    long count;

    final NumberEvidence point = new NumberEvidence('.');
    final NumberEvidence comma = new NumberEvidence(',');
    long booleans;
    long jsonStrings;
    long moments;
    long dayFirst;
    long monthFirst;
    long withTime;
    long withOffset;

    /** The kinds of empty field, as in {@link Spelling#blanks}. */
    int blanks;

    /** The first value that is no number, boolean or date, or is a code such as 007. */
    @Nullable
    Example text;

    /** The first value that another decimal mark or date order would read differently. */
    @Nullable
    Example doubtful;

    @Nullable
    Example nanos;

    @Nullable
    Example shifted;

    @Nullable
    Example spaced;

    /** Whether so much of it is text that more values can change neither its type nor what is said about it. */
    boolean isSettled() {
        return text != null && count > 100 && 4 * (point.count + comma.count + moments + booleans) < count;
    }

    /** Adds a CSV field that is not empty and has no spaces around it. */
    void addField(ValueParser parser, byte[] bytes, int from, int to, long line) {
        count++;
        if (parser.time.parsePattern(bytes, from, to)) {
            addMoment(parser.time, bytes, from, to, line);
            return;
        }
        boolean isNumber = addNumber(point, parser.number, bytes, from, to);
        boolean hasMark = parser.number.scale > 0 || parser.number.grouping != NumberText.Grouping.NONE;
        boolean isCommaNumber = addNumber(comma, parser.number, bytes, from, to);
        if (isNumber || isCommaNumber) {
            doubtful = doubtful == null && (hasMark || !isNumber) ? new Example(bytes, from, to, line) : doubtful;
        } else if (ValueParser.isBoolean(bytes, from, to)) {
            booleans++;
        } else if (parser.time.parse(bytes, from, to)) {
            addMoment(parser.time, bytes, from, to, line);
        } else if (text == null) {
            text = new Example(bytes, from, to, line);
        }
    }

    void addJsonString(ValueParser parser, byte[] bytes, int to, long line) {
        count++;
        jsonStrings++;
        if (text != null) {
            return;
        } else if (parser.time.parse(bytes, 0, to)) {
            addMoment(parser.time, bytes, 0, to, line);
        } else {
            text = new Example(bytes, 0, to, line);
        }
    }

    void addJsonNumber(ValueParser parser, byte[] bytes, int to) {
        count++;
        addNumber(point, parser.number, bytes, 0, to);
    }

    void addJsonBoolean() {
        count++;
        booleans++;
    }

    private static boolean addNumber(NumberEvidence numbers, NumberText number, byte[] bytes, int from, int to) {
        boolean isNumber = number.parse(bytes, from, to, numbers.mark) && !number.isCode;
        if (isNumber) {
            numbers.add(number);
        }
        return isNumber;
    }

    private void addMoment(TimeText time, byte[] bytes, int from, int to, long line) {
        moments++;
        dayFirst += time.dayFirst == TimeText.NO_DAY ? 0 : 1;
        monthFirst += time.monthFirst == TimeText.NO_DAY ? 0 : 1;
        withTime += time.hasTime ? 1 : 0;
        withOffset += time.hasOffset ? 1 : 0;
        if (doubtful == null && time.dayFirst != time.monthFirst) {
            doubtful = new Example(bytes, from, to, line);
        }
        if (nanos == null && time.nanos % 1000 != 0) {
            nanos = new Example(bytes, from, to, line);
        }
        if (shifted == null && time.offsetSeconds != 0) {
            shifted = new Example(bytes, from, to, line);
        }
    }

    /** Adds the evidence of what comes later in the input. */
    void merge(Evidence later) {
        count += later.count;
        point.merge(later.point);
        comma.merge(later.comma);
        booleans += later.booleans;
        jsonStrings += later.jsonStrings;
        moments += later.moments;
        dayFirst += later.dayFirst;
        monthFirst += later.monthFirst;
        withTime += later.withTime;
        withOffset += later.withOffset;
        blanks |= later.blanks;
        text = text != null ? text : later.text;
        doubtful = doubtful != null ? doubtful : later.doubtful;
        nanos = nanos != null ? nanos : later.nanos;
        shifted = shifted != null ? shifted : later.shifted;
        spaced = spaced != null ? spaced : later.spaced;
    }
}
