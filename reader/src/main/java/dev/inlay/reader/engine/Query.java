package dev.inlay.reader.engine;

import dev.inlay.MemoryBudget;
import dev.inlay.filter.Filter;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.reader.predicate.BoundFilter;
import dev.inlay.reader.predicate.Predicate;
import dev.inlay.reader.source.Numerals;
import dev.inlay.reader.source.ScanSource;
import dev.inlay.reader.source.SourceFile;
import dev.inlay.schema.ColumnPath;
import dev.inlay.schema.Schema;
import dev.inlay.vector.ColumnVector;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that a scan was asked for. Immutable. */
public final class Query {
    /** The filters that were given while one view was current. */
    private static final class Where {
        private final View view;
        private final Filter filter;
        private final Map<String, Numerals> numerals;
        private @Nullable BoundFilter bound;

        Where(View view, Filter filter, Map<String, Numerals> numerals) {
            this.view = view;
            this.filter = filter;
            this.numerals = numerals;
        }

        View view() {
            return view;
        }

        Filter filter() {
            return filter;
        }

        /** Bound when first needed, so that each link of a long chain of filters does not bind all before it again. */
        synchronized BoundFilter bound() {
            if (bound == null) {
                bound = BoundFilter.of(filter, view.schema(), numerals);
            }
            return bound;
        }
    }

    /** A filter, and the caller's schema whose fields it names; null stands for the source's own. */
    public record Condition(@Nullable Schema view, Filter filter) implements Serializable {}

    /** Which columns and rows a query asks of its source, in a form that can travel to another process. */
    public record Terms(
            List<Condition> conditions, @Nullable Schema view, Schema selected) implements Serializable {}

    final ScanSource source;
    final Settings settings;
    final View view;
    private final Schema selected;
    private final List<Where> wheres;
    private final long offset;
    private final long limit;

    private Query(
            ScanSource source,
            Settings settings,
            View view,
            Schema selected,
            List<Where> wheres,
            long offset,
            long limit) {
        this.source = source;
        this.settings = settings;
        this.view = view;
        this.selected = selected;
        this.wheres = wheres;
        this.offset = offset;
        this.limit = limit;
    }

    public static Query of(ScanSource source, Settings settings) {
        return new Query(source, settings, View.of(source), source.schema(), List.of(), 0, Long.MAX_VALUE);
    }

    /** The query that has these {@link #terms()}. Its filters have met the limits of the scan that they came from. */
    public static Query of(ScanSource source, Settings settings, Terms terms) {
        Query query = of(source, settings);
        for (Condition condition : terms.conditions()) {
            query = (condition.view() == null ? query : query.as(condition.view())).and(condition.filter());
        }
        View view = terms.view() == null ? query.view : View.of(source, terms.view());
        return new Query(source, settings, view, terms.selected(), query.wheres, 0, Long.MAX_VALUE);
    }

    public Terms terms() {
        List<Condition> conditions = new ArrayList<>();
        for (Where where : wheres) {
            conditions.add(new Condition(callersSchema(where.view()), where.filter()));
        }
        return new Terms(conditions, callersSchema(view), selected);
    }

    private @Nullable Schema callersSchema(View named) {
        return named.equals(View.of(source)) ? null : named.schema();
    }

    public ScanSource source() {
        return source;
    }

    /** The same query over other files of the source's schema. */
    public Query over(ScanSource files) {
        return new Query(files, settings, view, selected, wheres, offset, limit);
    }

    public Query select(List<ColumnPath> columns) {
        return new Query(source, settings, view, selected.select(columns), wheres, offset, limit);
    }

    public Query as(Schema schema) {
        return new Query(source, settings, View.of(source, schema), schema, wheres, offset, limit);
    }

    public Query where(Filter filter) {
        settings.checkDepth(filter);
        return and(filter);
    }

    /** Filters on one view are bound together, so that their tests of one column merge. */
    private Query and(Filter filter) {
        List<Where> all = new ArrayList<>(wheres);
        boolean continues = !all.isEmpty() && all.get(all.size() - 1).view().equals(view);
        Where last = continues ? all.remove(all.size() - 1) : null;
        Where added = new Where(view, filter, last == null ? view.numerals(source) : last.numerals);
        added.bound(); // Checks its names and literals now.
        all.add(last == null ? added : new Where(view, last.filter().and(filter), last.numerals));
        return new Query(source, settings, view, selected, List.copyOf(all), offset, limit);
    }

    public Query rows(long offset, long limit) {
        return new Query(source, settings, view, selected, wheres, offset, limit);
    }

    public MemoryBudget budget() {
        return settings.budget;
    }

    public Schema selected() {
        return selected;
    }

    public @Nullable Filter filter() {
        return wheres.isEmpty()
                ? null
                : Filter.allOf(wheres.stream().map(Where::filter).toList());
    }

    public long offset() {
        return offset;
    }

    public long limit() {
        return limit;
    }

    public void forEachFooter(Consumer<FileMetadata> action) throws IOException {
        for (SourceFile file : (source.isSchemaExplicit() ? list() : source.list(any -> true)).files()) {
            FileMetadata known = file.metadata();
            if (known != null) {
                action.accept(known);
                continue;
            }
            try (InputFile input = file.open();
                    MemoryBudget.Account memory = settings.budget.open()) {
                action.accept(settings.readFooter(input, memory));
            }
        }
    }

    ScanSource.Listing list() throws IOException {
        return source.list(this::mayMatch);
    }

    private boolean mayMatch(Map<String, ColumnVector> constants) {
        for (Where where : wheres) {
            if (settings.pruning && !where.bound().mayMatch(where.view().constants(constants))) {
                return false;
            }
        }
        return true;
    }

    /** The filter in terms of one file's columns. */
    Predicate predicate(Schema file, Map<String, ColumnVector> constants) {
        List<Predicate> parts = new ArrayList<>();
        for (Where where : wheres) {
            parts.add(
                    where.bound().forFile(where.view().match(file), where.view().constants(constants)));
        }
        return Predicate.allOf(parts);
    }
}
