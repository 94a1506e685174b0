package dev.inlay.dataset.rewrite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The key/value entries of the files of a merge, each parsed when it is first asked for. */
final class FooterEntries {
    /** The keys of the entries in JSON that a merge understands. */
    static final List<String> JSON_KEYS = List.of(
            PandasMetadata.KEY,
            PandasMetadata.ATTRIBUTES_KEY,
            GeoMetadata.KEY,
            SparkSchema.KEY,
            AvroSchema.KEY,
            AvroSchema.OLD_KEY);

    /** The files, also with the entries that only their Arrow schema has, as those of Arrow's Rust library do. */
    final List<FooterSummary> files = new ArrayList<>();

    final List<Described<StoredArrowField>> arrow = new ArrayList<>();

    /** The text that each parsed value came from, so that one which has not changed keeps its bytes. */
    private final Map<Object, String> texts = new HashMap<>();

    /** Files differ in their number of rows far more often than in their columns, so these parts are shared. */
    private final Map<Object, Object> shared = new HashMap<>();

    private final Map<String, List<Described<Map<String, Object>>>> trees = new HashMap<>();
    private final Map<String, FooterSummary> byName = new HashMap<>();
    private final Consumer<String> notes;

    FooterEntries(List<FooterSummary> given, Consumer<String> notes) {
        this.notes = notes;
        Map<String, Optional<StoredArrowSchema>> parsed = new HashMap<>();
        for (FooterSummary file : given) {
            String text = file.keyValues().get(StoredArrowSchema.KEY);
            StoredArrowSchema schema = text == null
                    ? null
                    : parsed.computeIfAbsent(text, this::parseArrow).orElse(null);
            Map<String, @Nullable String> keyValues = new LinkedHashMap<>(file.keyValues());
            if (schema != null) {
                schema.metadata().forEach(keyValues::putIfAbsent);
            }
            FooterSummary whole = new FooterSummary(file.name(), file.schema(), keyValues, file.rowCount());
            files.add(whole);
            byName.put(file.name(), whole);
            if (schema != null) {
                arrow.add(Described.whole(whole, schema.root()));
            }
        }
    }

    private Optional<StoredArrowSchema> parseArrow(String text) {
        return Optional.ofNullable(StoredArrowSchema.parse(text)).map(read -> {
            StoredArrowSchema schema = new StoredArrowSchema((StoredArrowField) share(read.root()), read.metadata());
            texts.putIfAbsent(schema, text);
            return schema;
        });
    }

    /** The one of {@link #files} that was made from this one. */
    FooterSummary withInnerEntries(FooterSummary given) {
        return byName.getOrDefault(given.name(), given);
    }

    private Object share(Object part) {
        return shared.computeIfAbsent(part, first -> first);
    }

    /** The files that have a sound JSON object under this key. */
    List<Described<Map<String, Object>>> json(String key) {
        return trees.computeIfAbsent(key, any -> {
            Map<String, Optional<Map<String, Object>>> parsed = new HashMap<>();
            List<Described<Map<String, Object>>> found = new ArrayList<>();
            for (FooterSummary file : files) {
                String text = file.keyValues().get(key);
                if (text != null) {
                    parsed.computeIfAbsent(text, unread -> parseJson(key, text))
                            .ifPresent(tree -> found.add(Described.whole(file, tree)));
                }
            }
            return found;
        });
    }

    private Optional<Map<String, Object>> parseJson(String key, String text) {
        // All but pandas' attributes describe the columns under one member, and are not sound without it.
        String member = key.equals(PandasMetadata.KEY) || key.equals(GeoMetadata.KEY) ? "columns" : "fields";
        Map<String, Object> tree = JsonTree.parse(text);
        if (tree == null
                || (tree.computeIfPresent(member, (name, part) -> share(part)) == null
                        && !key.equals(PandasMetadata.ATTRIBUTES_KEY))) {
            return Optional.empty();
        }
        texts.putIfAbsent(tree, text);
        return Optional.of(tree);
    }

    /** Says which files have an entry under this key that could not be parsed, and so has no part in the merge. */
    void noteDamage(String key, List<? extends Described<?>> sound) {
        Set<String> names = Described.fileNames(sound);
        files.stream()
                .filter(file -> file.keyValues().containsKey(key) && !names.contains(file.name()))
                .findFirst()
                .ifPresent(file ->
                        notes.accept("The metadata '" + key + "' of " + file.name() + " is damaged, and is left out"));
    }

    String textOf(Object value) {
        String text = texts.get(value);
        return text != null ? text : value instanceof StoredArrowSchema schema ? schema.text() : JsonTree.text(value);
    }
}
