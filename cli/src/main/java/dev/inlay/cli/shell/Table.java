package dev.inlay.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.schema.Field;
import dev.inlay.schema.PrimitiveType;
import dev.inlay.text.RowText;
import dev.inlay.vector.BatchSource;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Aligned columns of harmless text. Rows are printed a page at a time; when a page needs wider columns than the last,
 * the headings are printed again.
 */
public final class Table {
    private static final int MAX_TEXT_WIDTH = 60;
    private static final int MAX_PAGE_ROWS = 1000;
    private static final int MAX_PAGE_CELLS = 100_000;

    /** A column's name, and whether it holds numbers, which are aligned to the right and never shortened. */
    public record Heading(String name, boolean numeric) {
        public static Heading text(String name) {
            return new Heading(name, false);
        }

        public static Heading number(String name) {
            return new Heading(name, true);
        }
    }

    private final List<Heading> headings;
    private final OutputStream out;
    private final int[] widths;
    private final List<String[]> page = new ArrayList<>();
    private boolean started;
    private boolean widened = true;

    public Table(List<Heading> headings, OutputStream out) {
        this.headings = headings;
        this.out = out;
        this.widths = new int[headings.size()];
        for (int i = 0; i < widths.length; i++) {
            widths[i] = Text.width(Text.harmless(headings.get(i).name()));
        }
    }

    /** Prints all rows of a source. */
    public static void print(BatchSource rows, OutputStream out) throws IOException {
        List<Heading> headings = new ArrayList<>();
        for (Field field : rows.schema().fields()) {
            headings.add(new Heading(field.name(), field.type() instanceof PrimitiveType type && type.isNumber()));
        }
        Table table = new Table(headings, out);
        RowText.forEachRow(rows, row -> table.add(row.toArray(new String[0])));
        table.flush();
    }

    public void add(String... cells) throws IOException {
        String[] row = new String[widths.length];
        for (int i = 0; i < row.length; i++) {
            row[i] = headings.get(i).numeric() ? cells[i] : Text.shorten(cells[i], MAX_TEXT_WIDTH);
            int width = Text.width(row[i]);
            widened |= width > widths[i];
            widths[i] = Math.max(widths[i], width);
        }
        page.add(row);
        if (page.size() == MAX_PAGE_ROWS || page.size() * widths.length >= MAX_PAGE_CELLS) {
            flush();
        }
    }

    /** Prints the rows that are waiting. */
    public void flush() throws IOException {
        StringBuilder text = new StringBuilder();
        if (widened) {
            appendHeadings(text.append(started ? "\n" : ""));
        }
        for (String[] row : page) {
            append(row, text);
        }
        out.write(text.toString().getBytes(UTF_8));
        page.clear();
        started = true;
        widened = false;
    }

    private void appendHeadings(StringBuilder text) {
        String[] names = new String[widths.length];
        String[] rules = new String[widths.length];
        for (int i = 0; i < widths.length; i++) {
            names[i] = Text.harmless(headings.get(i).name());
            rules[i] = "-".repeat(widths[i]);
        }
        append(names, text);
        append(rules, text);
    }

    private void append(String[] row, StringBuilder text) {
        int end = text.length();
        for (int i = 0; i < row.length; i++) {
            String padding = " ".repeat(widths[i] - Text.width(row[i]));
            boolean numeric = headings.get(i).numeric();
            text.append(numeric ? padding : "").append(row[i]);
            end = row[i].isEmpty() ? end : text.length();
            text.append(numeric ? "" : padding).append("  ");
        }
        text.setLength(end);
        text.append('\n');
    }
}
