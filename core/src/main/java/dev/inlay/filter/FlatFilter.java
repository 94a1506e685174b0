package dev.inlay.filter;

import dev.inlay.filter.Junction.Connective;
import dev.inlay.schema.ColumnPath;
import java.io.InvalidObjectException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * The serial form of a filter that holds others, since serialization would recurse once for each level and each link of a chain.
 *
 * @param steps in postfix order: a condition, or what to do with the filters made last
 */
record FlatFilter(List<Serializable> steps) implements Serializable {
    private record Negate() implements Serializable {}

    private record Test(Filter.Truth truth) implements Serializable {}

    private record Match(FilterColumn list, ColumnPath.Part variable) implements Serializable {}

    private record Join(Connective connective, int parts) implements Serializable {}

    static FlatFilter of(Filter filter) {
        List<Serializable> steps = new ArrayList<>();
        addSteps(filter, steps);
        return new FlatFilter(steps);
    }

    private static void addSteps(Filter filter, List<Serializable> steps) {
        if (filter instanceof Junction junction) {
            List<Filter> parts = junction.parts();
            for (Filter part : parts) {
                addSteps(part, steps);
            }
            steps.add(new Join(junction.connective(), parts.size()));
        } else if (filter instanceof Filter.Not not) {
            addSteps(not.operand(), steps);
            steps.add(new Negate());
        } else if (filter instanceof Filter.Is is) {
            addSteps(is.operand(), steps);
            steps.add(new Test(is.truth()));
        } else if (filter instanceof Filter.AnyMatch any) {
            addSteps(any.condition(), steps);
            steps.add(new Match(any.list(), any.variable()));
        } else {
            steps.add(filter);
        }
    }

    /** Goes through the constructors, which check the depth. */
    private Object readResolve() throws InvalidObjectException {
        List<Filter> made = new ArrayList<>();
        for (Serializable step : steps) {
            if (step instanceof Filter condition) {
                made.add(condition);
            } else if (step instanceof Negate && !made.isEmpty()) {
                made.add(new Filter.Not(made.remove(made.size() - 1)));
            } else if (step instanceof Test test && !made.isEmpty()) {
                made.add(new Filter.Is(made.remove(made.size() - 1), test.truth));
            } else if (step instanceof Match match && !made.isEmpty()) {
                made.add(new Filter.AnyMatch(match.list, match.variable, made.remove(made.size() - 1)));
            } else if (step instanceof Join join && join.parts >= 0 && join.parts <= made.size()) {
                List<Filter> parts = made.subList(made.size() - join.parts, made.size());
                Filter joined = Junction.of(join.connective, parts);
                parts.clear();
                made.add(joined);
            } else {
                throw new InvalidObjectException("A step of the filter is out of place");
            }
        }
        if (made.size() != 1) {
            throw new InvalidObjectException("The steps make " + made.size() + " filters");
        }
        return made.get(0);
    }
}
