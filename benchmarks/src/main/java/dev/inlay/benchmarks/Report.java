package dev.inlay.benchmarks;

import dev.inlay.benchmarks.cases.Contender;
import dev.inlay.benchmarks.cases.Measure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The tables in Markdown: one for each unit, and one of geometric means. */
record Report(List<Comparison> lines) {
    private static final String CASE = "case";
    private static final String GROUP = "group";
    private static final String RIVAL = "fastest peer";
    private static final String WORST = "worst case";
    private static final Set<String> TEXT_COLUMNS = Set.of(CASE, GROUP, RIVAL, WORST);

    private static final String LEGEND = """
            speedup, vs JVM, vs DuckDB: the time of the fastest peer, the fastest JVM peer and DuckDB, over Inlay's.
            above floor: Inlay's time above the floor, over the fastest peer's. A/B: Inlay's figure for A over that for B.
            """;

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (String unit : lines.stream().map(Report::unit).distinct().toList()) {
            text.append("\nIn " + unit + ":\n\n")
                    .append(cases(lines.stream()
                            .filter(line -> unit(line).equals(unit))
                            .toList()));
        }
        List<Map<String, String>> means = means();
        if (!means.isEmpty()) {
            text.append("\nGeometric means:\n\n").append(markdown(List.of(GROUP, "cases"), means, WORST));
        }
        return text + "\n" + LEGEND
                + (Affinity.isSupported() ? "" : "Only thread counts limited the cores: this system has no taskset.\n");
    }

    private static String unit(Comparison line) {
        return line.task().measure().unit();
    }

    private static String cases(List<Comparison> lines) {
        List<String> first = new ArrayList<>(List.of(CASE));
        List<Map<String, String>> rows = new ArrayList<>();
        for (Comparison line : lines) {
            Measure measure = line.task().measure();
            Map<String, String> row = cells(line.ratios());
            row.put(CASE, line.task().id());
            for (Contender contender : line.contenders()) {
                first.add(contender.name());
                row.put(
                        contender.name(),
                        line.result(contender)
                                .map(result -> cell(result, measure))
                                .orElse("FAILED"));
            }
            line.bestRival().filter(rival -> measure.isTime()).ifPresent(rival -> row.put(RIVAL, rival.name()));
            rows.add(row);
        }
        return markdown(first, rows, RIVAL);
    }

    private List<Map<String, String>> means() {
        List<Map<String, String>> rows = new ArrayList<>();
        Comparison.grouped(
                        lines.stream().filter(line -> !line.ratios().isEmpty()).toList(), 1)
                .forEach((name, members) -> {
                    if (members.size() > 1) {
                        Map<String, String> row = cells(Comparison.means(members));
                        row.putAll(Map.of(GROUP, name, "cases", Integer.toString(members.size())));
                        members.stream()
                                .filter(line -> line.ratios().containsKey(Comparison.SPEEDUP))
                                .min(Comparator.comparingDouble(Report::speedup))
                                .ifPresent(worst -> row.put(
                                        WORST,
                                        format("%.2fx ", speedup(worst))
                                                + worst.task().name()));
                        rows.add(row);
                    }
                });
        return rows;
    }

    private static double speedup(Comparison line) {
        return line.ratios().getOrDefault(Comparison.SPEEDUP, Double.NaN);
    }

    private static Map<String, String> cells(Map<String, Double> ratios) {
        Map<String, String> cells = new LinkedHashMap<>();
        ratios.forEach((name, ratio) -> cells.put(
                name, format(name.equals(Comparison.SPEEDUP) || name.startsWith("vs ") ? "%.2fx" : "%.3f", ratio)));
        return cells;
    }

    private static String cell(Result result, Measure measure) {
        double median = result.median();
        String figure = format(median < 1 ? "%.3f" : median < 10 ? "%.2f" : median < 100 ? "%.1f" : "%.0f", median);
        return result.bytesWritten() == 0 || !measure.isTime()
                ? figure
                : figure + format(" (%.1f MB)", result.bytesWritten() / 1e6);
    }

    /** A table with the columns {@code first}, then the others that its rows have, then {@code last} if any has it. */
    private static String markdown(List<String> first, List<Map<String, String>> rows, String last) {
        Set<String> columns = new LinkedHashSet<>(first);
        rows.forEach(row -> columns.addAll(row.keySet()));
        if (columns.remove(last)) {
            columns.add(last);
        }
        List<StringBuilder> lines = new ArrayList<>();
        for (int i = 0; i < rows.size() + 2; i++) {
            lines.add(new StringBuilder("|"));
        }
        for (String column : columns) {
            List<String> cells = new ArrayList<>(List.of(column, "---"));
            rows.forEach(row -> cells.add(row.getOrDefault(column, "")));
            int width = cells.stream().mapToInt(String::length).max().orElseThrow();
            boolean text = TEXT_COLUMNS.contains(column);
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
