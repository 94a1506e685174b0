package dev.inlay.dataset.commit;

import java.util.ArrayList;
import java.util.List;

/** The latest commits to a folder, oldest first. From it a reader learns what happened while it was listing. */
record History(List<Commit> commits) {
    /** All but an append {@code replaces}: it removes files, or depends on there being none. */
    record Commit(String id, boolean replaces) {}

    static final History EMPTY = new History(List.of());
    static final int LENGTH = 100;

    private static final String APPEND = "append ";
    private static final String REPLACE = "replace ";

    /** Picks the commits from the lines of a record. */
    static History parse(List<String> lines) {
        List<Commit> commits = new ArrayList<>();
        for (String line : lines) {
            if (line.startsWith(APPEND) || line.startsWith(REPLACE)) {
                commits.add(new Commit(line.substring(line.indexOf(' ') + 1), line.startsWith(REPLACE)));
            }
        }
        return new History(commits);
    }

    List<String> lines() {
        return commits.stream()
                .map(commit -> (commit.replaces() ? REPLACE : APPEND) + commit.id())
                .toList();
    }

    History then(Commit commit) {
        List<Commit> next = new ArrayList<>(commits.subList(Math.max(0, commits.size() + 1 - LENGTH), commits.size()));
        next.add(commit);
        return new History(next);
    }

    boolean has(String id) {
        return commits.stream().anyMatch(commit -> commit.id().equals(id));
    }

    /** Whether commits made since {@code earlier} may have dropped out of this history. */
    boolean hasGapSince(History earlier) {
        return commits.size() >= LENGTH && commits.stream().noneMatch(earlier.commits::contains);
    }
}
