package dev.inlay.cli.convert;

import static java.util.Objects.requireNonNull;

import dev.inlay.cli.convert.Changes.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells what a finished conversion did to the values, each time with the option that prevents it. */
final class ChangeNotes {
    /** Beyond so many columns with one kind of change, the rest share a line. */
    private static final int MAX_LINES = 20;

    private final List<Target> columns = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    private ChangeNotes() {}

    static List<String> of(Target records) {
        ChangeNotes all = new ChangeNotes();
        all.collect(records);
        all.addSpellings();
        all.addGeneralOptions();
        return all.notes;
    }

    private void collect(Target target) {
        if (target.children.isEmpty()) {
            columns.add(target);
        }
        target.children.forEach(this::collect);
    }

    private void addSpellings() {
        addEach(
                Change.SPELLING,
                (column, example) -> "is " + column.field.type() + ", so " + example + " loses its spelling; "
                        + asType(column, "string") + " keeps it");
        addEach(
                Change.OFFSET,
                (column, example) -> "holds instants, so " + example + " will show in UTC; " + asType(column, "string")
                        + " keeps the offsets");
        addEach(
                Change.JSON_KIND,
                (column, example) -> "is text, so numbers and booleans such as " + example + " become text too; "
                        + asType(column, "json") + " keeps the kind of each value");
        addEach(Change.ROUNDING, (column, example) -> "has rounded values, as --round allows, such as " + example);
    }

    private static String asType(Target column, String type) {
        return Setting.advice("--type", column.reading.path(), type);
    }

    private void addEach(Change change, BiFunction<Target, Example, String> text) {
        List<Target> changed = changed(change).stream()
                .filter(column -> !column.reading.declared() || change == Change.ROUNDING)
                .toList();
        for (Target column : changed.subList(0, Math.min(MAX_LINES, changed.size()))) {
            notes.add("Column '" + column.reading.path() + "' " + text.apply(column, example(column, change)));
        }
        if (changed.size() > MAX_LINES) {
            notes.add("The same goes for "
                    + changed.stream()
                            .skip(MAX_LINES)
                            .map(column -> "'" + column.reading.path() + "'")
                            .collect(Collectors.joining(", ")));
        }
    }

    private void addGeneralOptions() {
        addGeneral(Change.MARKS, column -> column.reading.options().decimal());
        addGeneral(Change.DATE_ORDER, column -> column.reading.options().dateOrder());
        addGeneral(Change.DATE_FORMAT, column -> column.reading.options().dateFormat());
        addGeneral(Change.TRIM, column -> column.reading.options().trim());
        addGeneral(Change.NULL, column -> {
            String word = example(column, Change.NULL).unquoted();
            return new Setting<>("--null", null, word, word);
        });
    }

    /** Names the columns that an option for all columns has changed. */
    private void addGeneral(Change change, Function<Target, @Nullable Setting<?>> cause) {
        List<String> changed = new ArrayList<>();
        String option = "";
        String narrower = "";
        for (Target column : changed(change)) {
            Setting<?> setting = cause.apply(column);
            String path = column.reading.path();
            if (setting == null || !setting.isGeneral()) {
                continue;
            } else if (changed.isEmpty()) {
                option = setting.option();
                narrower = change == Change.TRIM
                        ? Setting.quoted(option + "=" + path)
                        : Setting.advice(option, path, setting.text());
            }
            changed.add("'" + path + "' (" + example(column, change).value() + ")");
        }
        if (!changed.isEmpty()) {
            notes.add(option + " changed " + (changed.size() == 1 ? "column " : "columns ") + String.join(", ", changed)
                    + "; to limit it, name each column that it is meant for, as in " + narrower);
        }
    }

    private List<Target> changed(Change change) {
        return columns.stream()
                .filter(column -> column.reading.changes().first(change) != null)
                .toList();
    }

    private static Example example(Target column, Change change) {
        return requireNonNull(column.reading.changes().first(change));
    }
}
