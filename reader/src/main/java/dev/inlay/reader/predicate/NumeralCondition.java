package dev.inlay.reader.predicate;

import dev.inlay.SchemaException;
import dev.inlay.filter.Filter;
import dev.inlay.filter.Literal;
import dev.inlay.reader.source.Numerals;
import dev.inlay.schema.Type;
import dev.inlay.vector.Utf8;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition that compares a text column of {@link Numerals} as numbers.
 *
 * @param texts the values that match as text, if the literals are text and it is not known that they mean numbers
 */
record NumeralCondition(
        Filter.Condition condition,
        Intervals numbers,
        @Nullable Intervals texts) {
    /** Null if the condition compares text with text, as any other column would. */
    static @Nullable NumeralCondition of(Filter.Condition condition, Numerals numerals) {
        List<Literal> literals = List.of();
        boolean range = false;
        if (condition instanceof Filter.Comparison comparison) {
            literals = List.of(comparison.value());
            range = comparison.operator() != Filter.Operator.EQ && comparison.operator() != Filter.Operator.NE;
        } else if (condition instanceof Filter.Between between) {
            literals = List.of(between.low(), between.high());
            range = true;
        } else if (condition instanceof Filter.In in) {
            literals = in.values();
        }
        boolean hasNumber = literals.stream().anyMatch(literal -> literal.value() instanceof Number);
        boolean allNumeric =
                literals.stream().allMatch(literal -> unquoted(literal).value() instanceof Number);
        if (!allNumeric || !(hasNumber || (range && numerals != Numerals.PLAIN))) {
            return null;
        }
        Intervals numbers = asNumbers(condition);
        boolean certain = hasNumber || numerals == Numerals.PADDED;
        Intervals texts = certain ? null : new Literals(condition.column(), Type.string(), null).matching(condition);
        return new NumeralCondition(condition, numbers, texts);
    }

    /** The numbers that match, with digits in quotes taken for a number too. */
    static Intervals asNumbers(Filter.Condition condition) {
        return new Literals(condition.column(), Type.int64(), NumeralCondition::unquoted).matching(condition);
    }

    private static Literal unquoted(Literal literal) {
        BigDecimal number = literal.value() instanceof String text ? Numerals.parse(text) : null;
        return number == null ? literal : Literal.of(number);
    }

    boolean matches(String value) {
        BigDecimal number = Numerals.parse(value);
        if (texts == null) {
            if (number == null) {
                throw notNumbers("has the value '" + value + "'");
            }
            return numbers.contains(number);
        }
        boolean asText = texts.contains(Utf8.encode(value));
        if (number != null && Numerals.isPadded(value) && asText != numbers.contains(number)) {
            throw new SchemaException("For '" + value + "', " + condition + " gives one answer as text and another as"
                    + " a number; leave out the quotes, or give as many digits as the folders have");
        }
        return asText;
    }

    /** Throws if the condition has no meaning for text that a file holds itself. */
    Intervals onStoredText() {
        if (texts == null) {
            throw notNumbers("is text in the file");
        }
        return texts;
    }

    private SchemaException notNumbers(String reason) {
        return new SchemaException("Column " + condition.column() + " " + reason + ", so " + condition
                + " cannot compare it with a number; give text in single quotes");
    }
}
