package dev.inlay.text;

import java.util.Map;

/**
 * How the text of a column is read, in all files.
 *
 * @param path the column as options name it
 * @param spellings by file, where its own values have shown more than {@link Spelling#usual}
 * @param blanks the kinds of empty field that mean null: {@link #BARE}, {@link #QUOTED} or both
 * @param declared whether the user chose the type, so that 007 is a number
 * @param changes collects what the conversion does to the values
 */
record ParseRules(
        String path,
        ColumnOptions options,
        Map<String, Spelling> spellings,
        int blanks,
        boolean declared,
        ValueChanges changes) {
    static final int BARE = 1;
    static final int QUOTED = 2;

    /** For text that stays as it is, and for a struct, list or map. */
    static ParseRules plain(String path) {
        return new ParseRules(path, ColumnOptions.NONE, Map.of(), BARE, false, new ValueChanges());
    }

    /** The options decide, and otherwise the file itself. No file decides for another. */
    Spelling spellingIn(TextFile file) {
        Spelling own = spellings.getOrDefault(file.name, Spelling.usual(file));
        DateOrder order =
                options.dateOrder() == null ? own.order() : options.dateOrder().value();
        return options.decimal() == null
                ? new Spelling(own.mark(), own.grouped(), own.needsMark(), order)
                : new Spelling(options.decimal().value().symbol, true, false, order);
    }
}
