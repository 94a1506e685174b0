package dev.inlay.filter;

import dev.inlay.InvalidValueException;
import dev.inlay.schema.ColumnPath;
import java.io.Serializable;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A condition on rows, in SQL's three-valued logic: a comparison with null is unknown, and only rows for which the
 * filter is true match. Filters are immutable values, and {@code toString()} gives text that {@link #parse} reads.
 *
 * <pre>{@code
 * col("country").eq("IT").and(col("amount").gt(1000))
 * Filter.parse("country = 'IT' AND amount > 1000")
 * }</pre>
 */
@SuppressWarnings("AmbiguousMethodReference") // Both not(a) and a.not() read well; a lambda can stand for Filter::not.
public sealed interface Filter extends Serializable permits Filter.Condition, Filter.Not, Junction {
    /** The greatest {@link #depth()} of any filter. A scan has a limit of its own, {@code ReadOptions.withMaxFilterDepth}. */
    int MAX_DEPTH = 512;

    /** Starts a filter. {@code a.b} is a field of a struct, and {@code "a.b"} in quotes is one name. */
    static FilterColumn col(String name) {
        return col(ColumnPath.parse(name));
    }

    /** Starts a condition on a column whose names need no parsing. */
    static FilterColumn col(ColumnPath path) {
        return new FilterColumn(path);
    }

    /**
     * Reads the text of a SQL {@code WHERE} clause.
     *
     * @throws dev.inlay.FilterSyntaxException with the position of the fault
     */
    static Filter parse(String sql) {
        return parse(sql, new Object[0]);
    }

    /**
     * Reads a {@code WHERE} clause in which each {@code ?} stands for the next parameter. A parameter is a {@link Literal#of
     * value}, and is never read as filter text. In {@code IN (?)} it may be a collection of values.
     *
     * @throws dev.inlay.FilterSyntaxException also if there are more or fewer parameters than question marks
     * @throws InvalidValueException if a parameter is null, or of a class that no filter takes
     */
    static Filter parse(String sql, Object... parameters) {
        return new FilterParser(sql, parameters).parse();
    }

    /** The AND of filters. With none, every row matches. */
    static Filter allOf(Collection<? extends Filter> filters) {
        return Junction.of(Junction.Connective.AND, List.copyOf(filters));
    }

    /** The OR of filters. With none, no row matches. */
    static Filter anyOf(Collection<? extends Filter> filters) {
        return Junction.of(Junction.Connective.OR, List.copyOf(filters));
    }

    /** The same as {@code filter.not()}. */
    static Filter not(Filter filter) {
        return filter.not();
    }

    /** The rows that match both filters. */
    default Filter and(Filter other) {
        return allOf(List.of(this, other));
    }

    /** The rows that match either filter. */
    default Filter or(Filter other) {
        return anyOf(List.of(this, other));
    }

    /** True where this filter is false. Where it is unknown, so is the result. */
    default Filter not() {
        return this instanceof Not not ? not.operand() : new Not(this);
    }

    /** How deep AND, OR and NOT nest in one another. A chain of ANDs, or of ORs, is one level however long. */
    default int depth() {
        return this instanceof Not not ? not.operand().depth() + 1 : 0;
    }

    /** The columns that this filter names, each once, in order of appearance. */
    default List<ColumnPath> columns() {
        Set<ColumnPath> columns = new LinkedHashSet<>();
        collectColumns(this, columns);
        return List.copyOf(columns);
    }

    private static void collectColumns(Filter filter, Set<ColumnPath> columns) {
        if (filter instanceof Condition condition) {
            columns.add(condition.column());
        } else if (filter instanceof Not not) {
            collectColumns(not.operand(), columns);
        } else {
            for (Filter part : ((Junction) filter).parts()) {
                collectColumns(part, columns);
            }
        }
    }

    /** A filter on one column. */
    sealed interface Condition extends Filter {
        ColumnPath column();
    }

    /** How a {@link Comparison} compares. */
    enum Operator {
        EQ("="),
        NE("!="),
        LT("<"),
        LE("<="),
        GT(">"),
        GE(">=");

        private final String symbol;

        Operator(String symbol) {
            this.symbol = symbol;
        }

        public String symbol() {
            return symbol;
        }
    }

    /** {@code column < value} and its like. */
    record Comparison(ColumnPath column, Operator operator, Literal value) implements Condition {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** {@code column BETWEEN low AND high}, both ends included. */
    record Between(ColumnPath column, Literal low, Literal high) implements Condition {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** {@code column IN (values)}. */
    record In(ColumnPath column, List<Literal> values) implements Condition {
        public In {
            values = List.copyOf(values);
        }

        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** {@code column IS NULL}, which is never unknown. The column may be a struct, a list or a map. */
    record IsNull(ColumnPath column) implements Condition {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** {@code column LIKE 'prefix%'}. */
    record StartsWith(ColumnPath column, Literal prefix) implements Condition {
        public StartsWith {
            if (!(prefix.value() instanceof String || prefix.value() instanceof byte[])) {
                throw new InvalidValueException("A prefix is text or bytes, not " + prefix);
            }
        }

        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** {@code NOT operand}. */
    record Not(Filter operand) implements Filter {
        public Not {
            Junction.checkDepth(operand.depth() + 1);
        }

        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }
}
