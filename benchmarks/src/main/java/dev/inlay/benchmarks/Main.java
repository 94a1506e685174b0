package dev.inlay.benchmarks;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import joptsimple.OptionException;

/** What {@code benchmarks/run} starts once the build is fresh. */
public final class Main {
    private final Options options;
    private final Map<String, Result> results = new LinkedHashMap<>();

    private Main(Options options) {
        this.options = options;
    }

    public static void main(String[] arguments) throws Exception {
        Options options;
        try {
            options = new Options(List.of(arguments));
        } catch (OptionException | IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        System.exit(new Main(options).run());
    }

    private int run() throws Exception {
        if (options.has("help")) {
            System.out.print(Options.USAGE);
            return 0;
        }
        List<Trial> trials = Trial.selected(options);
        if (options.has("from")) {
            for (String file : options.values("from")) {
                Result.readCsv(Path.of(file)).forEach(result -> results.put(result.id(), result));
            }
            trials.removeIf(trial -> !results.containsKey(trial.id()));
        }
        if (trials.isEmpty()) {
            System.err.println("No benchmark matches " + options.arguments() + "; --list prints their names");
            return 2;
        }
        if (options.has("list")) {
            trials.forEach(trial -> System.out.println(trial.id()));
            return 0;
        }
        if (!options.has("from")) {
            for (Trial trial : trials) {
                trial.task().prepare().call();
            }
            if (options.has("prepare")) {
                return 0;
            }
            for (List<Trial> shared : split(trials, this::forkKey)) {
                measure(shared);
            }
        }
        return report(trials);
    }

    /** Cases with the same key share their JVMs, so that a library is compiled once for all the inputs of a job. */
    private String forkKey(Trial trial) {
        return options.has("isolated")
                ? trial.task().id()
                : trial.task().job() + "/" + trial.task().cores() + "/"
                        + trial.task().heapMebibytes();
    }

    private static Collection<List<Trial>> split(List<Trial> trials, Function<Trial, String> key) {
        return trials.stream()
                .collect(groupingBy(key, LinkedHashMap::new, toList()))
                .values();
    }

    private void measure(List<Trial> shared) throws IOException, InterruptedException {
        Map<String, Fork> forks = new LinkedHashMap<>();
        for (List<Trial> trials : split(shared, trial -> trial.task().id())) {
            Contest.run(
                    trials,
                    options,
                    (step, trial) -> forks.computeIfAbsent(trial.contender().name(), name -> new Fork(options))
                            .take(step, trial),
                    result -> {
                        System.err.println(result);
                        results.put(result.id(), result);
                    });
            if (!options.has("check")) {
                // After every case, so that a run that is cut short loses little.
                Result.writeCsv(results.values(), options.csv());
            }
        }
        for (Fork fork : forks.values()) {
            fork.stop();
        }
    }

    private int report(List<Trial> trials) throws IOException {
        List<Comparison> lines = Comparison.of(trials, results);
        if (!options.has("check")) {
            System.out.print(new Report(lines));
        }
        for (String file : options.values("chart")) {
            Files.writeString(Path.of(file), new Chart(lines).toString());
        }
        List<String> failed = trials.stream()
                .map(Trial::id)
                .filter(id -> !results.containsKey(id))
                .toList();
        failed.forEach(id -> System.err.println("FAILED: " + id));
        return failed.isEmpty() ? 0 : 1;
    }
}
