package dev.inlay.reader.predicate;

import dev.inlay.reader.predicate.Predicate.And;
import dev.inlay.reader.predicate.Predicate.Constant;
import dev.inlay.reader.predicate.Predicate.Or;
import java.util.ArrayList;
import java.util.List;

/** Collects the parts of an AND or an OR, flattening them and folding constants away. */
final class JunctionBuilder {
    private final boolean all;
    private final List<Predicate> parts = new ArrayList<>();
    private boolean decided;

    JunctionBuilder(boolean all) {
        this.all = all;
    }

    /** Returns false once no further part can change the result. */
    boolean add(Predicate part) {
        if (part instanceof Constant) {
            decided |= part != Constant.of(all);
        } else if (all && part instanceof And and) {
            parts.addAll(and.parts());
        } else if (!all && part instanceof Or or) {
            parts.addAll(or.parts());
        } else {
            parts.add(part);
        }
        return !decided;
    }

    Predicate result() {
        if (decided || parts.isEmpty()) {
            return Constant.of(all != decided);
        } else if (parts.size() == 1) {
            return parts.get(0);
        }
        return all ? new And(parts) : new Or(parts);
    }
}
