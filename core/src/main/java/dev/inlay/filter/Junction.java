package dev.inlay.filter;

import dev.inlay.LimitExceededException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The AND or the OR of any number of filters. */
public final class Junction implements Filter {
    /** What joins the parts. */
    public enum Connective {
        AND,
        OR
    }

    private final Connective connective;

    /** As given, so that adding to a chain takes constant time. Only {@link #parts()} may walk it: it can be deep. */
    private final List<Filter> operands;

    private final int depth;

    private Junction(Connective connective, List<Filter> operands) {
        this.connective = connective;
        this.operands = operands;
        int deepest = 1;
        for (Filter operand : operands) {
            deepest = Math.max(deepest, operand.depth() + (continuesChain(operand) ? 0 : 1));
        }
        this.depth = checkDepth(deepest);
    }

    static Filter of(Connective connective, List<Filter> operands) {
        List<Filter> kept = new ArrayList<>(operands.size());
        for (Filter operand : operands) {
            // TRUE adds nothing to an AND, nor FALSE to an OR.
            if (!(operand instanceof Junction other && other.connective == connective && other.operands.isEmpty())) {
                kept.add(operand);
            }
        }
        return kept.size() == 1 ? kept.get(0) : new Junction(connective, kept);
    }

    @Override
    public int depth() {
        return depth;
    }

    static int checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw new LimitExceededException(
                    "The filter nests AND, OR and NOT more than " + MAX_DEPTH + " deep; flatten it, or use IN");
        }
        return depth;
    }

    public Connective connective() {
        return connective;
    }

    /** The joined filters, none of which is a junction with the same connective. */
    public List<Filter> parts() {
        List<Filter> parts = new ArrayList<>();
        Deque<Filter> pending = new ArrayDeque<>(operands);
        while (!pending.isEmpty()) {
            Filter last = pending.removeLast();
            if (continuesChain(last)) {
                pending.addAll(((Junction) last).operands);
            } else {
                parts.add(last);
            }
        }
        Collections.reverse(parts);
        return Collections.unmodifiableList(parts);
    }

    private boolean continuesChain(Filter operand) {
        return operand instanceof Junction junction && junction.connective == connective;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Junction junction
                && connective == junction.connective
                && parts().equals(junction.parts());
    }

    @Override
    public int hashCode() {
        return 31 * parts().hashCode() + connective.name().hashCode();
    }

    @Override
    public String toString() {
        return FilterPrinter.print(this);
    }

    private Object writeReplace() {
        return FlatFilter.of(this);
    }

    private void readObject(ObjectInputStream in) throws InvalidObjectException {
        throw new InvalidObjectException("A junction is serialized in its flat form");
    }
}
