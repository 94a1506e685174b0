package dev.inlay.dataset.layout;

import dev.inlay.schema.Names;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Names that differ only in letter case are one column, spelled as it was first seen, unless one file has two of them. */
public final class Spellings {
    private final Map<String, String> first = new HashMap<>();
    private final Set<String> distinct = new HashSet<>();

    /** Takes note of names that stand side by side in one file. */
    public void add(Collection<String> siblings) {
        Map<String, String> here = new HashMap<>();
        for (String name : siblings) {
            String folded = Names.folded(name);
            first.putIfAbsent(folded, name);
            if (!here.computeIfAbsent(folded, any -> name).equals(name)) {
                distinct.add(folded);
            }
        }
    }

    /** The name of the column that this one stands for, given all that was added. */
    public String of(String name) {
        String folded = Names.folded(name);
        return distinct.contains(folded) ? name : first.getOrDefault(folded, name);
    }
}
