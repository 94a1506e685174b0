package dev.inlay.reader.predicate;

import dev.inlay.reader.predicate.Predicate.ColumnTest;
import dev.inlay.reader.predicate.Predicate.NullTest;
import java.util.ArrayList;
import java.util.List;

/**
 * The way from a row or element under test to a field's slot in a file.
 *
 * @param level where it starts: 0 at the row, and n at the element of the nth {@link AnyElement} around it
 * @param lookups the maps that it leads through. It leads nowhere if one of them lacks its key
 */
public record Route(int level, List<Lookup> lookups) {
    /** A map, as its keys' column shows it, and the test of those keys. Of equal keys, the last counts. */
    public record Lookup(NullTest map, Predicate key) {}

    List<ColumnTest> columnTests() {
        List<ColumnTest> tests = new ArrayList<>();
        for (Lookup lookup : lookups) {
            tests.add(lookup.map);
            tests.addAll(lookup.key.columnTests());
        }
        return tests;
    }
}
