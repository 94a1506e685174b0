package dev.inlay.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The program of a {@link Fork}. It reads lines of a {@link Step} and a trial's name, and answers each with a line that
 * holds the trial's result so far. It ends when a step fails.
 */
final class Worker {
    static final String ANSWER = "answer\t";

    /** The system property that says to how many cores the process is confined. */
    static final String CORES = "inlay.bench.cores";

    enum Step {
        START,
        SAMPLE,
        FINISH
    }

    private final Options options;
    private final Map<String, Trial> trials;
    private @Nullable Measurement current;

    private Worker(Options options) {
        this.options = options;
        this.trials = Trial.selected(options).stream().collect(toMap(Trial::id, trial -> trial));
    }

    public static void main(String[] arguments) throws Exception {
        Worker worker = new Worker(new Options(List.of(arguments)));
        try (Affinity unused = Affinity.confineTo(Integer.getInteger(CORES));
                BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String order = orders.readLine(); order != null; order = orders.readLine()) {
                String[] words = order.split(" ", 2);
                Result result = worker.take(Step.valueOf(words[0]), words[1]);
                System.out.println(ANSWER + String.join("\t", result.fields()));
            }
        } catch (Throwable e) {
            e.printStackTrace(System.err);
            if (worker.current != null) {
                worker.current.abandon();
            }
        } finally {
            // Peers leave threads behind that are not daemons.
            System.exit(0);
        }
    }

    private Result take(Step step, String id) throws Exception {
        if (step == Step.START) {
            current = new Measurement(requireNonNull(trials.get(id)), options);
            return current.start();
        }
        Measurement measurement = requireNonNull(current);
        if (step == Step.SAMPLE) {
            return measurement.sample();
        }
        Result result = measurement.finish();
        current = null;
        return result;
    }
}
