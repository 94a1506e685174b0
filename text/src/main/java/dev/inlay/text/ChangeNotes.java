package dev.inlay.text;

import static java.util.Objects.requireNonNull;

import dev.inlay.text.ValueChanges.Change;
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

    private final TextSettings options;
    private final List<OutputField> columns;
    private final List<String> notes = new ArrayList<>();

    private ChangeNotes(OutputField records, TextSettings options) {
        columns = records.withDescendants()
                .filter(field -> field.children.isEmpty())
                .toList();
        this.options = options;
    }

    static List<String> of(OutputField records, TextSettings options) {
        ChangeNotes all = new ChangeNotes(records, options);
        all.addSpellings();
        all.addGeneralOptions();
        return all.notes;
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
        addEach(
                Change.ROUNDING,
                (column, example) ->
                        "has rounded values, as " + options.hint(TextOption.ROUNDING) + " allows, such as " + example);
    }

    private String asType(OutputField column, String type) {
        return options.hint(TextOption.TYPE, column.rules.path(), type);
    }

    private void addEach(Change change, BiFunction<OutputField, ExampleValue, String> text) {
        List<OutputField> changed = changed(change).stream()
                .filter(column -> !column.rules.declared() || change == Change.ROUNDING)
                .toList();
        for (OutputField column : changed.subList(0, Math.min(MAX_LINES, changed.size()))) {
            notes.add("Column '" + column.rules.path() + "' " + text.apply(column, example(column, change)));
        }
        if (changed.size() > MAX_LINES) {
            notes.add("The same goes for "
                    + changed.stream()
                            .skip(MAX_LINES)
                            .map(column -> "'" + column.rules.path() + "'")
                            .collect(Collectors.joining(", ")));
        }
    }

    private void addGeneralOptions() {
        addGeneral(Change.MARKS, column -> column.rules.options().decimal());
        addGeneral(Change.DATE_ORDER, column -> column.rules.options().dateOrder());
        addGeneral(Change.DATE_FORMAT, column -> column.rules.options().dateFormat());
        addGeneral(Change.TRIM, column -> column.rules.options().trim());
        addGeneral(Change.NULL, column -> {
            String word = example(column, Change.NULL).unquoted();
            return new ColumnSetting<>(TextOption.NULL_WORD, null, word);
        });
    }

    /** Names the columns that an option for all columns has changed. */
    private void addGeneral(Change change, Function<OutputField, @Nullable ColumnSetting<?>> cause) {
        List<String> changed = new ArrayList<>();
        String option = "";
        String narrower = "";
        for (OutputField column : changed(change)) {
            ColumnSetting<?> setting = cause.apply(column);
            String path = column.rules.path();
            if (setting == null || !setting.isGeneral()) {
                continue;
            } else if (changed.isEmpty()) {
                option = options.hint(setting.option());
                narrower = options.hint(setting.option(), path, setting.argument());
            }
            changed.add("'" + path + "' (" + example(column, change).value() + ")");
        }
        if (!changed.isEmpty()) {
            notes.add(option + " changed " + (changed.size() == 1 ? "column " : "columns ") + String.join(", ", changed)
                    + "; to limit it, name each column that it is meant for, as in " + narrower);
        }
    }

    private List<OutputField> changed(Change change) {
        return columns.stream()
                .filter(column -> column.rules.changes().first(change) != null)
                .toList();
    }

    private static ExampleValue example(OutputField column, Change change) {
        return requireNonNull(column.rules.changes().first(change));
    }
}
