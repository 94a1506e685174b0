package dev.inlay.reader.predicate;

import dev.inlay.reader.predicate.Predicate.Compound;
import dev.inlay.reader.predicate.Predicate.Constant;
import java.util.ArrayList;
import java.util.List;

/** Collects the parts of an AND or an OR, flattening them and folding constants away. */
public final class JunctionBuilder {
    private final boolean all;
    private final List<Predicate> parts = new ArrayList<>();
    private boolean decided;

    public JunctionBuilder(boolean all) {
        this.all = all;
    }

    /** Returns false once no further part can change the result. */
    public boolean add(Predicate part) {
        if (part instanceof Constant) {
            decided |= part != Constant.of(all);
        } else if (part instanceof Compound compound && compound.all() == all) {
            parts.addAll(part.parts());
        } else {
            parts.add(part);
        }
        return !decided;
    }

    public Predicate result() {
        if (decided || parts.isEmpty()) {
            return Constant.of(all != decided);
        }
        return parts.size() == 1 ? parts.get(0) : new Compound(all, List.copyOf(parts));
    }
}
