package dev.inlay.cli.shell;

import dev.inlay.FilterSyntaxException;
import dev.inlay.schema.ColumnPath;
import dev.inlay.writer.SortKey;
import java.util.ArrayList;
import java.util.List;

/** Reads the values of options that name columns: each a list with commas, in which a quoted name may hold commas. */
public final class ColumnLists {
    private ColumnLists() {}

    /** The names as they were typed, quotes included. */
    public static List<String> names(List<String> lists) {
        List<String> names = new ArrayList<>();
        for (String list : lists) {
            int start = 0;
            boolean quoted = false;
            for (int i = 0; i < list.length(); i++) {
                quoted ^= list.charAt(i) == '"';
                if (list.charAt(i) == ',' && !quoted) {
                    names.add(list.substring(start, i).strip());
                    start = i + 1;
                }
            }
            names.add(list.substring(start).strip());
        }
        return names;
    }

    public static List<ColumnPath> paths(List<String> lists) {
        return names(lists).stream().map(ColumnLists::path).toList();
    }

    /** Reads keys such as {@code day desc, id}. Nulls come last. */
    public static List<SortKey> sortKeys(List<String> lists) {
        return names(lists).stream()
                .map(key -> new SortKey(
                        path(key.replaceFirst("(?i)\\s+(asc|desc)$", "")), key.matches("(?is).*\\sdesc"), false))
                .toList();
    }

    private static ColumnPath path(String name) {
        try {
            return ColumnPath.parse(name);
        } catch (FilterSyntaxException e) {
            throw new UsageException(e);
        }
    }
}
