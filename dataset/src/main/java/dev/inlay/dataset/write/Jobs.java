package dev.inlay.dataset.write;

import dev.inlay.writer.sort.Workspace;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/** Spreads jobs of uneven size over a workspace's threads. */
final class Jobs {
    interface Job<T> {
        void run(T subject, Workspace workspace) throws IOException;
    }

    private Jobs() {}

    /** One that would keep the other threads waiting gets them all; the rest get one each, the largest first. */
    static <T> void run(List<T> subjects, ToLongFunction<T> size, Workspace workspace, Job<T> job) throws IOException {
        List<T> sorted = subjects.stream()
                .sorted(Comparator.comparingLong(size).reversed())
                .toList();
        long fairShare = sorted.stream().mapToLong(size).sum()
                / (2L * workspace.workers().threads());
        int large = 0;
        while (large < sorted.size() && size.applyAsLong(sorted.get(large)) > fairShare) {
            job.run(sorted.get(large++), workspace);
        }
        List<T> small = sorted.subList(large, sorted.size());
        workspace.workers().forEach(small.size(), i -> job.run(small.get(i), workspace.perThread()));
    }
}
