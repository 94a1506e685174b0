package dev.inlay.cli.verify;

import dev.inlay.cli.shell.Failures;
import java.util.ArrayList;
import java.util.List;

/** What a verification has found so far. */
final class Findings {
    /** More than this would only repeat the news. */
    private static final int MAX_KEPT = 100;

    final List<String> firstProblems = new ArrayList<>();
    long problems;
    long rows;
    long chunks;
    long indexesChecked;
    long indexesUnchecked;

    void problem(String message) {
        if (problems++ < MAX_KEPT) {
            firstProblems.add(message);
        }
    }

    void problem(Exception failure) {
        problem(Failures.describe(failure));
    }

    /** Counts a page index or a bloom filter. */
    void countIndex(boolean stored, boolean usable) {
        indexesChecked += usable ? 1 : 0;
        indexesUnchecked += stored && !usable ? 1 : 0;
    }
}
