package dev.inlay.benchmarks;

import dev.inlay.benchmarks.cases.Case;
import java.util.List;
import java.util.Map;

/**
 * How Inlay's JVM differs from the peers'.
 *
 * @param changes any of {@link #NAMED}, and options for the JVM
 */
record Variant(List<String> changes) {
    static final String JDK17 = "jdk17";
    static final String NO_VECTOR = "no-vector";
    static final String NO_NATIVE = "no-native";
    static final List<String> NAMED = List.of(JDK17, NO_VECTOR, NO_NATIVE);

    static final Variant NONE = new Variant(List.of());

    /** The cases that start a JVM with flags of its own, or in which another library needs the native codecs. */
    private static final Map<String, String> UNFIT = Map.of(
            NO_VECTOR, "(csv|jsonl|startup|cold)/.*",
            NO_NATIVE, "(csv|jsonl|startup|spark|records/write|avro/write)/.*");

    Variant {
        for (String change : changes) {
            if (!NAMED.contains(change) && !change.startsWith("-")) {
                throw new IllegalArgumentException("'" + change + "' is neither a JVM option nor one of " + NAMED);
            }
        }
    }

    boolean has(String change) {
        return changes.contains(change);
    }

    List<String> jvmOptions() {
        return changes.stream().filter(change -> !NAMED.contains(change)).toList();
    }

    boolean fits(Case task) {
        return changes.stream()
                .filter(change -> !change.equals(JDK17))
                .noneMatch(change -> task.name().matches(UNFIT.getOrDefault(change, UNFIT.get(NO_VECTOR))));
    }

    @Override
    public String toString() {
        return String.join("+", changes);
    }
}
