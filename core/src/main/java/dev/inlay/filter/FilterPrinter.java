package dev.inlay.filter;

import static java.util.stream.Collectors.joining;

import dev.inlay.filter.Junction.Connective;
import java.util.StringJoiner;

/** Writes filters as the text that {@link FilterParser} reads. */
final class FilterPrinter {
    private FilterPrinter() {}

    static String print(Filter filter) {
        if (filter instanceof Junction junction) {
            return junction(junction);
        } else if (!(filter instanceof Filter.Not not)) {
            return condition((Filter.Condition) filter, "");
        } else if (not.operand() instanceof Filter.Condition condition && !(condition instanceof Filter.Comparison)) {
            return condition(condition, " NOT");
        } else {
            return "NOT (" + print(not.operand()) + ")";
        }
    }

    private static String junction(Junction junction) {
        StringJoiner text = new StringJoiner(" " + junction.connective() + " ");
        text.setEmptyValue(junction.connective() == Connective.AND ? "TRUE" : "FALSE");
        for (Filter part : junction.parts()) {
            text.add(part instanceof Junction ? "(" + print(part) + ")" : print(part));
        }
        return text.toString();
    }

    private static String condition(Filter.Condition condition, String not) {
        String start = condition.column() + not;
        if (condition instanceof Filter.Comparison comparison) {
            return start + " " + comparison.operator().symbol() + " " + comparison.value();
        } else if (condition instanceof Filter.Between between) {
            return start + " BETWEEN " + between.low() + " AND " + between.high();
        } else if (condition instanceof Filter.In in) {
            return start + in.values().stream().map(Literal::toString).collect(joining(", ", " IN (", ")"));
        } else if (condition instanceof Filter.StartsWith startsWith) {
            return start + prefix(startsWith.prefix());
        }
        return condition.column() + " IS" + not + " NULL";
    }

    private static String prefix(Literal prefix) {
        if (!(prefix.value() instanceof String plain)) {
            return " STARTS WITH " + prefix;
        } else if (plain.contains("%") || plain.contains("_")) {
            String escaped = plain.replace("!", "!!").replace("%", "!%").replace("_", "!_");
            return " LIKE " + Literal.of(escaped + "%") + " ESCAPE '!'";
        } else {
            return " LIKE " + Literal.of(plain + "%");
        }
    }
}
