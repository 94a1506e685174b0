package dev.inlay.filter;

import dev.inlay.filter.Junction.Connective;
import java.util.List;

/** Writes filters as the text that {@link FilterParser} reads. */
final class FilterPrinter {
    private final StringBuilder text = new StringBuilder();

    private FilterPrinter() {}

    static String print(Filter filter) {
        FilterPrinter printer = new FilterPrinter();
        printer.filter(filter);
        return printer.text.toString();
    }

    private void filter(Filter filter) {
        if (filter instanceof Junction junction) {
            junction(junction);
        } else if (filter instanceof Filter.Not not) {
            if (not.operand() instanceof Filter.Condition condition && !(condition instanceof Filter.Comparison)) {
                condition(condition, " NOT");
            } else {
                text.append("NOT ");
                parenthesized(not.operand());
            }
        } else {
            condition((Filter.Condition) filter, "");
        }
    }

    private void junction(Junction junction) {
        List<Filter> parts = junction.parts();
        if (parts.isEmpty()) {
            text.append(junction.connective() == Connective.AND ? "TRUE" : "FALSE");
        }
        for (int i = 0; i < parts.size(); i++) {
            if (i > 0) {
                text.append(' ').append(junction.connective()).append(' ');
            }
            if (parts.get(i) instanceof Junction) {
                parenthesized(parts.get(i));
            } else {
                filter(parts.get(i));
            }
        }
    }

    private void parenthesized(Filter filter) {
        text.append('(');
        filter(filter);
        text.append(')');
    }

    private void condition(Filter.Condition condition, String not) {
        if (condition instanceof Filter.Comparison) {
            text.append(condition);
            return;
        }
        text.append(condition.column());
        if (condition instanceof Filter.Between between) {
            text.append(not)
                    .append(" BETWEEN ")
                    .append(between.low())
                    .append(" AND ")
                    .append(between.high());
        } else if (condition instanceof Filter.In in) {
            text.append(not).append(" IN (");
            for (int i = 0; i < in.values().size(); i++) {
                text.append(i > 0 ? ", " : "").append(in.values().get(i));
            }
            text.append(')');
        } else if (condition instanceof Filter.StartsWith startsWith) {
            text.append(not);
            prefix(startsWith.prefix());
        } else {
            text.append(" IS").append(not).append(" NULL");
        }
    }

    private void prefix(Literal prefix) {
        if (!(prefix.value() instanceof String plain)) {
            text.append(" STARTS WITH ").append(prefix);
        } else if (plain.contains("%") || plain.contains("_")) {
            String escaped = plain.replace("!", "!!").replace("%", "!%").replace("_", "!_");
            text.append(" LIKE ").append(Literal.of(escaped + "%")).append(" ESCAPE '!'");
        } else {
            text.append(" LIKE ").append(Literal.of(plain + "%"));
        }
    }
}
