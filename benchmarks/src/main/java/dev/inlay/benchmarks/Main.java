package dev.inlay.benchmarks;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.PatternSyntaxException;
import joptsimple.OptionException;

/** What {@code benchmarks/run} starts once the build is fresh. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws Exception {
        try {
            System.exit(run(new Options(List.of(arguments))));
        } catch (OptionException | PatternSyntaxException e) {
            System.err.println(e.getMessage() + "\n\n" + Options.USAGE);
            System.exit(2);
        }
    }

    private static int run(Options options) throws Exception {
        if (options.has("help")) {
            System.out.print(Options.USAGE);
            return 0;
        }
        List<Trial> trials = Trial.selected(options);
        if (trials.isEmpty()) {
            System.err.println("No benchmark matches " + options.arguments() + "; --list prints their names");
            return 2;
        }
        if (options.has("list")) {
            trials.forEach(trial -> System.out.println(trial.id()));
            return 0;
        }
        for (Trial trial : trials) {
            trial.task().prepare().call();
        }
        return options.has("prepare") ? 0 : measure(trials, options);
    }

    private static int measure(List<Trial> trials, Options options) throws Exception {
        Map<String, Result> results = new HashMap<>();
        for (List<Trial> shared : trials.stream()
                .collect(groupingBy(Trial::forkKey, LinkedHashMap::new, toList()))
                .values()) {
            new Fork(shared.get(0), options).run(result -> {
                System.err.println(result);
                results.put(result.id(), result);
            });
        }
        if (!options.has("check")) {
            System.out.println();
            System.out.print(new Report(trials, results));
        }
        List<String> failed = trials.stream()
                .map(Trial::id)
                .filter(id -> !results.containsKey(id))
                .toList();
        failed.forEach(id -> System.err.println("FAILED: " + id));
        return failed.isEmpty() ? 0 : 1;
    }
}
