package dev.inlay.benchmarks.cases;

import java.util.List;
import java.util.concurrent.Callable;

/**
 * One line of the report. Making a case costs nothing: its work is in its callables.
 *
 * @param name words joined by {@code /}, the job first
 * @param prepare makes the missing inputs and returns the right checksum, quickly once it has been called in any JVM
 * @param heapMebibytes the heap that the case must fit in, or 0 for a roomy one
 * @param groups the geometric means that the case counts in, the narrowest first
 */
public record Case(
        String name,
        int cores,
        Callable<Checksum> prepare,
        List<Contender> contenders,
        Measure measure,
        int heapMebibytes,
        List<String> groups) {
    /** A timing, grouped with the rest of its job. */
    public static Case of(String name, int cores, Callable<Checksum> prepare, List<Contender> contenders) {
        return new Case(name, cores, prepare, contenders, Measure.TIME, 0, List.of(name.split("/", 2)[0]));
    }

    public Case measuring(Measure other) {
        return new Case(name, cores, prepare, contenders, other, heapMebibytes, groups);
    }

    public Case inHeap(int mebibytes) {
        return new Case(name, cores, prepare, contenders, measure, mebibytes, groups);
    }

    public Case onceInHeap(int mebibytes) {
        return measuring(Measure.FIRST_RUN).inHeap(mebibytes);
    }

    public Case groupedIn(String... others) {
        return new Case(name, cores, prepare, contenders, measure, heapMebibytes, List.of(others));
    }

    public String job() {
        return name.split("/", 2)[0];
    }

    public String id() {
        return name + "/" + cores + "c";
    }
}
