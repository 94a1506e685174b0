package dev.inlay.dataset.write;

import static java.util.Objects.requireNonNull;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.dataset.layout.FieldPairs;
import dev.inlay.dataset.rewrite.FooterSummary;
import dev.inlay.schema.Field;
import dev.inlay.schema.LogicalType;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import dev.inlay.vector.Batch;
import dev.inlay.vector.Cast;
import dev.inlay.vector.Widening;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The types in which new rows join a dataset. Other engines take a folder's types from one file, so each column keeps the
 * dataset's type while its values fit. One that does not fit refuses the write, unless the column has had no value yet or
 * the caller allows widening: then the type changes, in the old files too.
 */
public final class TypeChoice {
    /** A field whose type in the new rows is not the dataset's. */
    private record Difference(Type given, Type old) {}

    private final String name;
    private final OldSchema old;
    private final boolean widen;
    private final PaddedColumns padded;
    private final Schema given;
    private final Map<List<String>, Difference> differences = new HashMap<>();
    private final Set<List<String>> withoutValues;
    private final boolean mayChange;
    private final Map<List<String>, Type> changed = new HashMap<>();

    /** Casts the columns that have not changed, to see whether their values fit. */
    private @Nullable Cast trial;

    /** Messages call the dataset by {@code name}. */
    TypeChoice(String name, OldSchema old, PaddedColumns rows, boolean widen) throws IOException {
        this.name = name;
        this.old = old;
        this.widen = widen;
        this.padded = rows;
        this.given = padded.schema();
        List<List<String>> doubtful = new ArrayList<>();
        FieldPairs.retype(given, old.schema(), (path, own, stored) -> {
            // Where the files differ already, rows in one of their types add no new one, and may replace the odd ones.
            boolean present = !widen && old.stores(path, own) && !Widening.isNullType(own);
            if (!own.equals(WiderTypes.writable(stored)) && !present && !old.isGuessed(path)) {
                differences.put(path, new Difference(own, stored));
                if (!alwaysFits(own, WiderTypes.writable(stored))) {
                    doubtful.add(path);
                }
            }
            return own;
        });
        this.mayChange = widen && !doubtful.isEmpty();
        doubtful.removeIf(path -> !(requireNonNull(differences.get(path)).old instanceof PrimitiveType));
        this.withoutValues = old.withoutValues(doubtful);
        if (!widen) {
            given.fields().forEach(this::checkNotHopeless);
        }
    }

    /** Text beside numbers fits only as nulls, which is no hope for a required column or one that names folders. */
    private void checkNotHopeless(Field field) {
        List<String> path = List.of(field.name());
        Difference difference = differences.get(path);
        if (difference != null
                && (!field.nullable() || old.isPartition(path))
                && !withoutValues.contains(path)
                && WiderTypes.areTextAndNumber(difference.old, difference.given)) {
            throw new SchemaException(
                    name + ": column '" + field.name() + "' is " + difference.old + " there but " + difference.given
                            + " in the new rows, and no type holds both but text; " + widening(Type.string()));
        }
    }

    private static String widening(Type wider) {
        return "DatasetWriter.widen() stores the old values and the new ones as " + wider;
    }

    private static boolean alwaysFits(Type from, Type to) {
        return Widening.isNullType(from)
                || (from instanceof PrimitiveType a
                        && to instanceof PrimitiveType b
                        && Widening.isLossless(a, b)
                        && b.logical() != LogicalType.Simple.JSON);
    }

    /** Whether the {@link #schema} is known only once all rows have been through {@link #consider}. */
    boolean dependsOnValues() {
        return mayChange || !withoutValues.isEmpty();
    }

    List<FooterSummary> oldFooters() {
        return old.distinctFooters();
    }

    /** The schema of the new rows as they will be stored. */
    Schema schema() {
        return FieldPairs.retype(
                given, old.schema(), (path, own, stored) -> changed.getOrDefault(path, unchanged(path, own)));
    }

    private Type unchanged(List<String> path, Type own) {
        Difference difference = differences.get(path);
        return difference == null ? own : WiderTypes.writable(difference.old);
    }

    /** Changes the type of each column whose values do not fit, or throws a {@link SchemaException} if it must stay. */
    void consider(Batch rows) {
        Batch batch = padded.apply(rows);
        while (true) {
            if (trial == null) {
                trial = Cast.of(
                        given,
                        FieldPairs.retype(
                                given,
                                old.schema(),
                                (path, own, stored) -> changed.containsKey(path) ? own : unchanged(path, own)));
            }
            Cast.Refusal refusal = trial.refusal(batch);
            if (refusal == null) {
                return;
            }
            Difference difference = differences.get(refusal.path());
            Type wider = difference == null ? null : WiderTypes.of(difference.old, difference.given);
            if (difference != null && withoutValues.contains(refusal.path())) {
                changed.put(refusal.path(), difference.given);
            } else if (widen && wider != null) {
                changed.put(refusal.path(), wider);
            } else {
                throw refused(refusal.problem(), wider);
            }
            trial = null;
        }
    }

    /** Gives batches the {@link #schema} as it is now, and throws a {@link SchemaException} for a value that does not fit. */
    UnaryOperator<Batch> cast() {
        Cast cast = changed.isEmpty() ? Cast.of(given, schema()) : Cast.throughText(given, schema());
        return batch -> {
            try {
                return cast.apply(padded.apply(batch));
            } catch (InvalidValueException e) {
                consider(batch);
                throw refused(requireNonNull(e.getMessage()), null);
            }
        };
    }

    private SchemaException refused(String problem, @Nullable Type wider) {
        String wayOut = wider == null
                ? "no type holds both the old values and the new ones, so rename the column or overwrite the dataset"
                : widening(wider);
        return new SchemaException(
                name + ": " + problem + ", its type in the dataset, so nothing was written; " + wayOut);
    }

    /** Whether any old file may have to be rewritten. */
    boolean changesOldFiles() {
        return widen || !changed.isEmpty();
    }

    /** Whether an old file of this schema has to be rewritten. */
    boolean changes(Schema file) {
        return !retyped(file).equals(FieldPairs.retype(file, old.schema(), (path, own, merged) -> own));
    }

    /** The schema that an old file gets, in the dataset's spelling. Widening also unites types that differed before. */
    Schema retyped(Schema file) {
        return FieldPairs.retype(file, old.schema(), (path, own, merged) -> {
            Type wanted =
                    changed.getOrDefault(path, widen && !old.isPartition(path) ? WiderTypes.writable(merged) : own);
            return wanted.equals(WiderTypes.writable(own)) ? own : wanted;
        });
    }

    /** Whether a file of this type was among those that the choice was made for, and is to keep it. */
    boolean tolerates(List<String> path, Type type) {
        return !widen && !changed.containsKey(path) && old.stores(path, type);
    }
}
