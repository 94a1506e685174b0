package dev.inlay.text;

import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the single values of a column look like. The profiles of a file's blocks are merged, and then its
 * {@linkplain #chooseSpellings spellings are chosen}. Merging those of the files gives that of the whole input.
 */
final class ValueProfile {
    /** How many values there are that are not empty. */
    long count;

    final NumberProfile point = new NumberProfile('.');
    final NumberProfile comma = new NumberProfile(',');
    long booleans;
    long jsonStrings;
    long temporals;
    long dayFirst;
    long monthFirst;
    long withTime;
    long withOffset;

    /** The kinds of empty field, as in {@link ParseRules#blanks}. */
    int blanks;

    /** The first value that is no number, boolean or date, or is a code such as 007. */
    @Nullable
    ExampleValue text;

    /** The first number that the other decimal mark would read differently, or not at all. */
    @Nullable
    ExampleValue marked;

    /** The first date that the other order would read differently, or not at all. */
    private @Nullable ExampleValue ordered;

    /** The numbers of each finished file, as read with the mark that is likelier there. */
    final NumberProfile numbers = new NumberProfile('.');

    /** By the name of each finished file that has shown more than {@link Spelling#usual}. */
    final Map<String, Spelling> spellings = new HashMap<>();

    /** A number of a file that does not show its decimal mark. */
    @Nullable
    ExampleValue unclearMark;

    /** A value such as "2,4" in a comma-separated file in which others have no comma. */
    @Nullable
    ExampleValue mayBeList;

    /** A date of a file that does not show whether the day comes first, or that has both orders. */
    @Nullable
    ExampleValue unclearOrder;

    @Nullable
    ExampleValue nanos;

    @Nullable
    ExampleValue spaced;

    /** Whether so much of it is text that more values can change neither its type nor what is said about it. */
    boolean isSettled() {
        return text != null && count > 100 && 4 * (point.count + comma.count + temporals + booleans) < count;
    }

    /** Adds a CSV field that is not empty and has no spaces around it. */
    void addField(ValueParser parser, @Nullable DateTimeFormatter pattern, byte[] bytes, int from, int to, long line) {
        count++;
        boolean isNumber = addNumber(point, parser.number, bytes, from, to);
        boolean hasMark = parser.number.hasMark || parser.number.grouping != NumberText.Grouping.NONE;
        boolean isCommaNumber = addNumber(comma, parser.number, bytes, from, to);
        if (marked == null && (isNumber ? hasMark : isCommaNumber)) {
            marked = new ExampleValue(bytes, from, to, parser.file, line);
        }
        // What matches the pattern counts as a number too, so that a column with other numbers stays one of numbers.
        if (parser.time.parsePattern(pattern, bytes, from, to)) {
            addTemporal(parser, bytes, from, to, line);
        } else if (isNumber || isCommaNumber) {
            return;
        } else if (ValueParser.isBoolean(bytes, from, to)) {
            booleans++;
        } else if (parser.time.parse(bytes, from, to)) {
            addTemporal(parser, bytes, from, to, line);
        } else if (text == null) {
            text = new ExampleValue(bytes, from, to, parser.file, line);
        }
    }

    void addJsonString(ValueParser parser, @Nullable DateTimeFormatter pattern, byte[] bytes, int to, long line) {
        count++;
        jsonStrings++;
        if (text != null) {
            return;
        } else if (parser.time.parsePattern(pattern, bytes, 0, to) || parser.time.parse(bytes, 0, to)) {
            addTemporal(parser, bytes, 0, to, line);
        } else {
            text = new ExampleValue(bytes, 0, to, parser.file, line);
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

    private static boolean addNumber(NumberProfile numbers, NumberText number, byte[] bytes, int from, int to) {
        boolean isNumber = number.parse(bytes, from, to, numbers.mark) && !number.isCode;
        if (isNumber) {
            numbers.add(number);
        }
        return isNumber;
    }

    private void addTemporal(ValueParser parser, byte[] bytes, int from, int to, long line) {
        TimeText time = parser.time;
        temporals++;
        dayFirst += time.dayFirst == TimeText.NO_DAY ? 0 : 1;
        monthFirst += time.monthFirst == TimeText.NO_DAY ? 0 : 1;
        withTime += time.hasTime ? 1 : 0;
        withOffset += time.hasOffset ? 1 : 0;
        if (ordered == null && time.dayFirst != time.monthFirst) {
            ordered = new ExampleValue(bytes, from, to, parser.file, line);
        }
        if (nanos == null && time.nanos % 1000 != 0) {
            nanos = new ExampleValue(bytes, from, to, parser.file, line);
        }
    }

    boolean showsDecimalCommas(TextFile file) {
        return comma.count == count && point.count < count && !mayBeLists(file);
    }

    /** In a comma-separated file a comma is a decimal mark only if every value has one. */
    private boolean mayBeLists(TextFile file) {
        return file.delimiter == ',' && comma.markedCount < comma.finiteCount;
    }

    /**
     * Decides how a file spells the column, from that file's values alone.
     *
     * @param pointsMayGroup whether the file is of a kind in which 1.234 may well be over a thousand
     */
    void chooseSpellings(TextFile file, boolean pointsMayGroup) {
        NumberProfile likely = comma.count > point.count ? comma : point;
        numbers.merge(likely);
        boolean readsBothWays = point.count == comma.count;
        boolean mayBeAddress = likely.otherGroups && likely.markedCount == 0;
        boolean needsMark = likely.mark == ',' && file.delimiter == ',';
        byte mark = Spelling.NO_MARK;
        if (mayBeAddress || (readsBothWays && (likely.commaGroups || pointsMayGroup))) {
            unclearMark = marked;
        } else if (needsMark && mayBeLists(file)) {
            mayBeList = marked;
        } else {
            mark = likely.mark;
        }
        DateOrder order = null;
        if ((dayFirst == temporals) == (monthFirst == temporals)) {
            unclearOrder = ordered;
        } else {
            order = dayFirst == temporals ? DateOrder.DMY : DateOrder.MDY;
        }
        Spelling spelling = new Spelling(mark, mark != Spelling.NO_MARK && likely.isGrouped(), needsMark, order);
        if (!spelling.equals(Spelling.usual(file))) {
            spellings.put(file.name, spelling);
        }
    }

    /** Adds the profile of what comes later in the input. */
    void merge(ValueProfile later) {
        count += later.count;
        point.merge(later.point);
        comma.merge(later.comma);
        booleans += later.booleans;
        jsonStrings += later.jsonStrings;
        temporals += later.temporals;
        dayFirst += later.dayFirst;
        monthFirst += later.monthFirst;
        withTime += later.withTime;
        withOffset += later.withOffset;
        blanks |= later.blanks;
        text = text != null ? text : later.text;
        marked = marked != null ? marked : later.marked;
        ordered = ordered != null ? ordered : later.ordered;
        numbers.merge(later.numbers);
        spellings.putAll(later.spellings);
        unclearMark = unclearMark != null ? unclearMark : later.unclearMark;
        mayBeList = mayBeList != null ? mayBeList : later.mayBeList;
        unclearOrder = unclearOrder != null ? unclearOrder : later.unclearOrder;
        nanos = nanos != null ? nanos : later.nanos;
        spaced = spaced != null ? spaced : later.spaced;
    }
}
