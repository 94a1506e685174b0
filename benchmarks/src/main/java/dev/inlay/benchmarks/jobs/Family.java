package dev.inlay.benchmarks.jobs;

import dev.inlay.benchmarks.tables.Shapes;
import dev.inlay.benchmarks.tables.Table;
import java.util.List;
import java.util.Locale;

/** Tables that one word of a case's name selects together. */
enum Family {
    MAIN(Table.MAIN),
    FLAT(Shapes.FLAT),
    NESTED(Shapes.NESTED);

    @SuppressWarnings("ImmutableEnumChecker") // The lists and their tables cannot change.
    private final List<Table> tables;

    Family(List<Table> tables) {
        this.tables = tables;
    }

    List<Table> tables() {
        return tables;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
