package dev.inlay.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The speedup of each group of cases as SVG. It has no background, and its colours show on white and on black. */
final class Chart {
    private static final String INK = "#7a828c";
    private static final String AHEAD = "#3b8eea";
    private static final String BEHIND = "#e0701f";

    private static final int WIDTH = 860;
    private static final int LEFT = 270;
    private static final int RIGHT = 700;
    private static final int TOP = 76;
    private static final int ROW = 24;

    /** The axis is logarithmic, and what lies beyond it is drawn at its end. */
    private static final List<Double> TICKS = List.of(0.5, 1.0, 2.0, 4.0, 8.0);

    private final StringBuilder svg = new StringBuilder();

    Chart(List<Comparison> lines) {
        Map<String, List<Comparison>> groups = Comparison.grouped(
                lines.stream()
                        .filter(line -> line.ratios().containsKey(Comparison.SPEEDUP))
                        .toList(),
                0);
        int bottom = TOP + ROW * groups.size();
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %1$d %2$d' role='img'",
                WIDTH, bottom + 28);
        add("  font-family='sans-serif' font-size='13' fill='%s'>", INK);
        add("<title>Inlay's speedup over the fastest peer, by job</title>");
        add("<text x='8' y='20' font-size='16' font-weight='bold'>Speedup over the fastest peer</text>");
        add(
                "<text x='8' y='40'>A bar is the geometric mean of a job, a ring one input. Left of 1x, a peer is faster.</text>");
        text(RIGHT + 60, TOP - 8, "end", "all peers");
        text(WIDTH - 8, TOP - 8, "end", "JVM peers");
        for (double tick : TICKS) {
            add("<path d='M%.1f %dV%d' stroke='%s' stroke-opacity='0.3'/>", x(tick), TOP, bottom, INK);
            text(x(tick), bottom + 18, "middle", (tick < 1 ? Double.toString(tick) : Long.toString((long) tick)) + "x");
        }
        int middle = TOP + ROW / 2;
        for (Map.Entry<String, List<Comparison>> group : groups.entrySet()) {
            row(group.getKey(), group.getValue(), middle);
            middle += ROW;
        }
        add("<path d='M%.1f %dV%d' stroke='%s' stroke-width='2'/>", x(1), TOP - 4, bottom + 4, INK);
        add("</svg>");
    }

    private void row(String name, List<Comparison> lines, int middle) {
        Map<String, Double> means = Comparison.means(lines);
        double mean = means.getOrDefault(Comparison.SPEEDUP, 1.0);
        text(
                LEFT - 12,
                middle + 4,
                "end",
                name.replace("/1c", ", 1 core").replace("/2c", ", 2 cores").replace('/', ' '));
        add(
                "<rect x='%.1f' y='%d' width='%.1f' height='16' fill='%s' fill-opacity='0.45'/>",
                Math.min(x(1), x(mean)), middle - 8, Math.abs(x(mean) - x(1)), colour(mean));
        for (Comparison line : lines) {
            double speedup = line.ratios().getOrDefault(Comparison.SPEEDUP, 1.0);
            add(
                    "<circle cx='%.1f' cy='%d' r='3.5' fill='none' stroke='%s' stroke-width='1.5'><title>%s</title></circle>",
                    x(speedup), middle, colour(speedup), line.task().id());
        }
        text(RIGHT + 60, middle + 4, "end", times(mean));
        if (means.containsKey(Comparison.OVER_JVM)) {
            text(WIDTH - 8, middle + 4, "end", times(means.get(Comparison.OVER_JVM)));
        }
    }

    private static String colour(double speedup) {
        return speedup < 1 ? BEHIND : AHEAD;
    }

    private static String times(double speedup) {
        return String.format(Locale.ROOT, "%.2fx", speedup);
    }

    private static double x(double speedup) {
        double least = TICKS.get(0);
        double share = Math.log(speedup / least) / Math.log(TICKS.get(TICKS.size() - 1) / least);
        return LEFT + (RIGHT - LEFT) * Math.max(0, Math.min(share, 1));
    }

    private void text(double x, int y, String anchor, String text) {
        add("<text x='%.1f' y='%d' text-anchor='%s'>%s</text>", x, y, anchor, text);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }

    @Override
    public String toString() {
        return svg.toString();
    }
}
