package dev.inlay.filter;

import dev.inlay.InvalidValueException;
import dev.inlay.filter.Filter.Operator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Several columns on their way to becoming a filter. A key is a list with a value for each. As in SQL, a row differs from
 * a key if any column does; failing that, a null in the row makes the comparison unknown.
 */
public final class FilterTuple {
    private final List<FilterColumn> columns;

    FilterTuple(List<FilterColumn> columns) {
        this.columns = columns;
    }

    /** Equal to any of the keys; with none, no row matches. */
    public Filter in(Collection<? extends List<?>> keys) {
        List<List<Literal>> literals = new ArrayList<>(keys.size());
        for (List<?> key : keys) {
            checkLength(key, columns);
            literals.add(key.stream().map(Literal::of).toList());
        }
        return columns.size() == 1
                ? columns.get(0).in(literals.stream().map(key -> key.get(0)).toList())
                : new Filter.TupleIn(columns, literals);
    }

    /** Different from each of the keys. */
    public Filter notIn(Collection<? extends List<?>> keys) {
        return in(keys).not();
    }

    /** As in SQL, the first column that differs from the key decides the order. */
    Filter compare(Operator operator, List<Literal> key) {
        if (operator == Operator.EQ || operator == Operator.NE) {
            return operator == Operator.EQ ? in(List.of(key)) : notIn(List.of(key));
        }
        Operator strict = operator == Operator.LT || operator == Operator.LE ? Operator.LT : Operator.GT;
        int last = columns.size() - 1;
        Filter rest = columns.get(last).compare(operator, key.get(last));
        for (int i = last - 1; i >= 0; i--) {
            FilterColumn column = columns.get(i);
            rest = column.compare(strict, key.get(i)).or(column.eq(key.get(i)).and(rest));
        }
        return rest;
    }

    static void checkLength(List<?> key, List<FilterColumn> columns) {
        if (key.size() != columns.size()) {
            throw new InvalidValueException("The key " + key + " needs one value for each of " + columns);
        }
    }
}
