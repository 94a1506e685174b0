package dev.inlay.filter;

import dev.inlay.filter.Filter.Operator;
import dev.inlay.schema.ColumnPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/**
 * A column on its way to becoming a filter. Values are those that a {@link Literal} takes. A row in which the column is
 * null matches only {@link #isNull()}.
 */
public final class FilterColumn {
    private final ColumnPath path;

    FilterColumn(ColumnPath path) {
        this.path = path;
    }

    /** {@code column = value}. For null, use {@link #isNull()}. */
    public Filter eq(Object value) {
        return compare(Operator.EQ, value);
    }

    /** {@code column != value}, which no null matches. */
    public Filter ne(Object value) {
        return compare(Operator.NE, value);
    }

    /** {@code column < value}. */
    public Filter lt(Object value) {
        return compare(Operator.LT, value);
    }

    /** {@code column <= value}. */
    public Filter le(Object value) {
        return compare(Operator.LE, value);
    }

    /** {@code column > value}. NaN is greater than every other float. */
    public Filter gt(Object value) {
        return compare(Operator.GT, value);
    }

    /** {@code column >= value}. NaN is greater than every other float. */
    public Filter ge(Object value) {
        return compare(Operator.GE, value);
    }

    /** Both ends are included. */
    public Filter between(Object low, Object high) {
        return new Filter.Between(path, Literal.of(low), Literal.of(high));
    }

    /** Equal to any of the values. */
    public Filter in(Object... values) {
        return in(Arrays.asList(values));
    }

    /** Equal to any of the values; with none, no row matches. */
    public Filter in(Collection<?> values) {
        List<Literal> literals = new ArrayList<>(values.size());
        for (Object value : values) {
            literals.add(Literal.of(value));
        }
        return new Filter.In(path, literals);
    }

    /** Equal to none of the values, and not null. */
    public Filter notIn(Object... values) {
        return in(values).not();
    }

    /** Equal to none of the values, and not null. */
    public Filter notIn(Collection<?> values) {
        return in(values).not();
    }

    /** Also applies to a struct, a list or a map. */
    public Filter isNull() {
        return new Filter.IsNull(path);
    }

    /** Also applies to a struct, a list or a map. */
    public Filter isNotNull() {
        return isNull().not();
    }

    /** No character of the prefix is a wildcard. */
    public Filter startsWith(String prefix) {
        return new Filter.StartsWith(path, Literal.of(prefix));
    }

    /** The value begins with these bytes. */
    public Filter startsWith(byte[] prefix) {
        return new Filter.StartsWith(path, Literal.of(prefix));
    }

    Filter compare(Operator operator, Object value) {
        return new Filter.Comparison(path, operator, Literal.of(value));
    }
}
