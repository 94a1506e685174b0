package dev.inlay.benchmarks;

import dev.inlay.benchmarks.cases.Case;
import dev.inlay.benchmarks.cases.Contender;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The table of ratios, in Markdown. A trial without a result has failed. */
record Report(List<Trial> trials, Map<String, Result> results) {
    private static final String CASE = "case";
    private static final String SPEEDUP = "speedup";
    private static final String RIVAL = "over";
    private static final String SCALING = "2c/1c";

    @Override
    public String toString() {
        Set<String> columns = new LinkedHashSet<>(List.of(CASE));
        Map<String, Map<String, String>> rows = new LinkedHashMap<>();
        for (Trial trial : trials) {
            columns.add(trial.contender().name());
            rows.computeIfAbsent(trial.task().id(), id -> ratios(trial.task()))
                    .put(trial.contender().name(), cell(trial));
        }
        columns.addAll(List.of(SPEEDUP, RIVAL, SCALING));
        columns.removeIf(column -> rows.values().stream().noneMatch(row -> row.containsKey(column)));
        return markdown(List.copyOf(columns), List.copyOf(rows.values()))
                + "\nMedian milliseconds. speedup: the fastest peer's time over Inlay's. 2c/1c: Inlay's time on two cores"
                + " over one.\n"
                + (Affinity.isSupported() ? "" : "Only thread counts limited the cores: this system has no taskset.\n");
    }

    private String cell(Trial trial) {
        Result result = results.get(trial.id());
        if (result == null) {
            return "FAILED";
        }
        String time = format(result.median() < 10 ? "%.2f" : result.median() < 100 ? "%.1f" : "%.0f", result.median());
        return result.bytesWritten() == 0 ? time : time + format(" (%.1f MB)", result.bytesWritten() / 1e6);
    }

    private Map<String, String> ratios(Case task) {
        Map<String, String> row = new LinkedHashMap<>(Map.of(CASE, task.id()));
        Result inlay = results.get(task.id() + "/" + Contender.INLAY);
        if (inlay == null) {
            return row;
        }
        task.contenders().stream()
                .filter(contender -> contender.role().isRival())
                .flatMap(rival -> Stream.ofNullable(results.get(new Trial(task, rival).id())))
                .min(Comparator.comparingDouble(Result::median))
                .ifPresent(fastest -> {
                    row.put(SPEEDUP, format("%.2fx", fastest.median() / inlay.median()));
                    row.put(RIVAL, fastest.id().substring(task.id().length() + 1));
                });
        Result oneCore = results.get(task.name() + "/1c/" + Contender.INLAY);
        if (task.cores() == 2 && oneCore != null) {
            row.put(SCALING, format("%.2f", inlay.median() / oneCore.median()));
        }
        return row;
    }

    private static String markdown(List<String> columns, List<Map<String, String>> rows) {
        List<StringBuilder> lines = new ArrayList<>();
        for (int i = 0; i < rows.size() + 2; i++) {
            lines.add(new StringBuilder("|"));
        }
        for (String column : columns) {
            List<String> cells = new ArrayList<>(List.of(column, "---"));
            rows.forEach(row -> cells.add(row.getOrDefault(column, "")));
            int width = cells.stream().mapToInt(String::length).max().orElseThrow();
            boolean text = column.equals(CASE) || column.equals(RIVAL);
            cells.set(1, "-".repeat(width - 1) + (text ? "-" : ":"));
            for (int i = 0; i < cells.size(); i++) {
                String padding = " ".repeat(width - cells.get(i).length());
                lines.get(i)
                        .append(' ')
                        .append(text ? cells.get(i) + padding : padding + cells.get(i))
                        .append(" |");
            }
        }
        return String.join("\n", lines) + "\n";
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
