package dev.inlay.benchmarks;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Contender.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The results of one case, and the ratios between them.
 *
 * @param contenders those that were run; one without a result has failed
 * @param results of all cases, by name
 */
record Comparison(Case task, List<Contender> contenders, Map<String, Result> results) {
    static final String SPEEDUP = "speedup";
    static final String OVER_JVM = "vs JVM";

    /** A time closer to the floor than this share of it, or below it, counts as this far above. */
    private static final double LEAST_ABOVE_FLOOR = 0.02;

    static List<Comparison> of(List<Trial> trials, Map<String, Result> results) {
        Map<String, Comparison> lines = new LinkedHashMap<>();
        for (Trial trial : trials) {
            lines.computeIfAbsent(trial.task().id(), id -> new Comparison(trial.task(), new ArrayList<>(), results))
                    .contenders()
                    .add(trial.contender());
        }
        return List.copyOf(lines.values());
    }

    /** The lines of each group that has {@code depth} or fewer groups inside it, with their cores. */
    static Map<String, List<Comparison>> grouped(List<Comparison> lines, int depth) {
        Map<String, List<Comparison>> groups = new LinkedHashMap<>();
        for (int level = 0; level <= depth; level++) {
            for (Comparison line : lines) {
                if (level < line.task.groups().size()) {
                    String name = line.task.groups().get(level) + "/" + line.task.cores() + "c";
                    groups.computeIfAbsent(name, key -> new ArrayList<>()).add(line);
                }
            }
        }
        return groups;
    }

    /** The geometric mean of each ratio, over the lines that have it. */
    static Map<String, Double> means(List<Comparison> lines) {
        Map<String, List<Double>> logarithms = new LinkedHashMap<>();
        for (Comparison line : lines) {
            line.ratios()
                    .forEach((name, ratio) -> logarithms
                            .computeIfAbsent(name, key -> new ArrayList<>())
                            .add(Math.log(ratio)));
        }
        Map<String, Double> means = new LinkedHashMap<>();
        logarithms.forEach((name, all) ->
                means.put(name, Math.exp(all.stream().mapToDouble(x -> x).sum() / all.size())));
        return means;
    }

    Optional<Result> result(Contender contender) {
        return Optional.ofNullable(results.get(task.id() + "/" + contender.name()));
    }

    Optional<Contender> bestRival() {
        return best(contender -> contender.role().isRival());
    }

    /** Every ratio that the results allow, by its heading. */
    Map<String, Double> ratios() {
        Map<String, Double> ratios = new LinkedHashMap<>();
        figure(contender -> contender.role() == Role.INLAY).ifPresent(inlay -> addRatios(inlay, ratios));
        return ratios;
    }

    private void addRatios(double inlay, Map<String, Double> ratios) {
        Optional<Double> rival = figure(contender -> contender.role().isRival());
        if (task.measure().isTime()) {
            rival.ifPresent(time -> ratios.put(SPEEDUP, time / inlay));
            figure(Contender::isJvmRival).ifPresent(time -> ratios.put(OVER_JVM, time / inlay));
            figure(contender -> contender.name().equals(Contender.DUCKDB))
                    .ifPresent(time -> ratios.put("vs DuckDB", time / inlay));
            figure(contender -> contender.name().equals(Contender.DUCKDB_SUM))
                    .ifPresent(time -> ratios.put("vs " + Contender.DUCKDB_SUM, time / inlay));
            figure(contender -> contender.name().equals(Contender.POLARS))
                    .ifPresent(time -> ratios.put("vs Polars", time / inlay));
            figure(contender -> contender.role() == Role.FLOOR)
                    .ifPresent(floor -> ratios.put("inlay/floor", inlay / floor));
            figure(contender -> contender.role() == Role.FLOOR)
                    .flatMap(floor -> rival.map(time -> above(floor, inlay) / above(floor, time)))
                    .ifPresent(ratio -> ratios.put("above floor", ratio));
            addRatioToCounterpart("2c", "1c", inlay, ratios);
        } else {
            rival.ifPresent(figure -> ratios.put("inlay/peer", inlay / figure));
        }
        addRatioToCounterpart("10x", "1x", inlay, ratios);
        for (Contender contender : contenders) {
            if (contender.role() == Role.VARIANT && inlay > 0) {
                result(contender).ifPresent(result -> ratios.put(contender.name() + "/inlay", result.median() / inlay));
            }
        }
    }

    private static double above(double floor, double time) {
        return Math.max(time - floor, LEAST_ABOVE_FLOOR * floor);
    }

    /** Compares Inlay with itself on the case whose name has {@code other} in place of {@code word}. */
    private void addRatioToCounterpart(String word, String other, double inlay, Map<String, Double> ratios) {
        String id = task.id() + "/" + Contender.INLAY;
        Result counterpart = results.get(id.replace("/" + word + "/", "/" + other + "/"));
        if (counterpart != null && !counterpart.id().equals(id)) {
            ratios.put(word + "/" + other, inlay / counterpart.median());
        }
    }

    private Optional<Double> figure(Predicate<Contender> among) {
        return best(among).flatMap(this::result).map(Result::median);
    }

    private Optional<Contender> best(Predicate<Contender> among) {
        return contenders.stream()
                .filter(among.and(contender -> result(contender).isPresent()))
                .min(Comparator.comparingDouble(
                        contender -> result(contender).orElseThrow().median()));
    }
}
