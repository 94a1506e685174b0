package dev.inlay.benchmarks.cases;

import java.util.List;
import java.util.concurrent.Callable;

/**
 * One line of the table. Making a case costs nothing: its work is in its callables.
 *
 * @param name words joined by {@code /}, the job first
 * @param prepare makes the missing inputs and returns the right checksum, quickly once it has been called in any JVM
 * @param heapMebibytes 0 for a timing; otherwise the case runs just once, to show that it fits in such a heap
 */
public record Case(String name, int cores, Callable<Checksum> prepare, List<Contender> contenders, int heapMebibytes) {
    public static Case of(String name, int cores, Callable<Checksum> prepare, List<Contender> contenders) {
        return new Case(name, cores, prepare, contenders, 0);
    }

    public Case onceInHeap(int mebibytes) {
        return new Case(name, cores, prepare, contenders, mebibytes);
    }

    public String job() {
        return name.split("/", 2)[0];
    }

    public String id() {
        return name + "/" + cores + "c";
    }
}
