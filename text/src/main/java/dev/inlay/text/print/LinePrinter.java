package dev.inlay.text.print;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.inlay.concurrent.OrderedTasks;
import dev.inlay.concurrent.Workers;
import dev.inlay.io.OutputFile;
import dev.inlay.schema.Schema;
import dev.inlay.vector.Batch;
import dev.inlay.vector.BatchSink;
import dev.inlay.vector.BatchSource;
import dev.inlay.vector.StructVector;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Writes a line for each row. Several threads render runs of rows, and the caller writes their text in order. If the
 * source fails, all rows before the failure are written first.
 */
public final class LinePrinter implements BatchSink {
    /** Beyond this many threads, reading and writing are the limit. */
    private static final int MAX_THREADS = 8;

    /** With more, the text has left the processor's cache before its buffer is used again. */
    private static final int MAX_BACKLOG_PER_THREAD = 256 << 10;

    /** Fewer bytes than this are rendered at once, so that a slow source's rows do not wait for more to come. */
    private static final int MIN_BACKLOG = 128 << 10;

    private final Schema schema;
    private final Syntax syntax;
    private final OutputFile out;
    private final long maxBacklog;
    private final OrderedTasks<TextBuffer> tasks;
    private final Detacher detacher = new Detacher();
    private final Queue<StructCells> idleCells = new ConcurrentLinkedQueue<>();
    private final Queue<TextBuffer> idleBuffers = new ConcurrentLinkedQueue<>();
    private long rowCount;
    private boolean accepting;

    private LinePrinter(Schema schema, Syntax syntax, OutputFile out) {
        int threads = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());
        this.schema = schema;
        this.syntax = syntax;
        this.out = out;
        this.maxBacklog = (long) threads * MAX_BACKLOG_PER_THREAD;
        this.tasks = new OrderedTasks<>(new Workers(threads, null));
    }

    /** Writes all rows and commits the file, or else aborts it. Returns the number of rows. */
    public static long print(BatchSource source, Syntax syntax, OutputFile out) throws IOException {
        try (out) {
            long rowCount = new LinePrinter(source.schema(), syntax, out).printAll(source);
            out.commit();
            return rowCount;
        }
    }

    private long printAll(BatchSource source) throws IOException {
        if (syntax != Syntax.JSON) {
            printHeader();
        }
        try (tasks) {
            try {
                source.forEachBatch(this);
            } finally {
                // Unless the failure is the printer's own, the rows that have come are still written.
                while (!accepting && tasks.size() > 0) {
                    write(tasks.take());
                }
            }
        }
        return rowCount;
    }

    private void printHeader() throws IOException {
        TextBuffer header = new TextBuffer();
        if (syntax == Syntax.EXCEL) {
            header.add("\uFEFF".getBytes(UTF_8));
        }
        for (int i = 0; i < schema.fields().size(); i++) {
            if (i > 0) {
                header.add(',');
            }
            syntax.writeText(schema.field(i).name(), header);
        }
        header.add(lineEnd().getBytes(UTF_8));
        write(header);
    }

    private String lineEnd() {
        return syntax == Syntax.EXCEL ? "\r\n" : "\n";
    }

    @Override
    public void accept(Batch batch) throws IOException {
        accepting = true;
        StructVector rows = detacher.detach(batch);
        for (int from = 0, to; from < rows.size(); from = to) {
            to = Cells.endOfRun(rows, from);
            submit(rows, from, to);
            while (tasks.isReady() || tasks.bytes() > maxBacklog) {
                write(tasks.take());
            }
        }
        while (tasks.size() > 0 && tasks.bytes() < MIN_BACKLOG) {
            write(tasks.take());
        }
        rowCount += rows.size();
        accepting = false;
    }

    private void submit(StructVector rows, int from, int to) {
        tasks.submit(rows.byteCount(from, to), () -> render(rows, from, to));
    }

    private TextBuffer render(StructVector rows, int from, int to) {
        StructCells lines = idleCells.poll();
        if (lines == null) {
            lines = syntax == Syntax.JSON
                    ? StructCells.jsonObject(schema.fields(), new byte[0], lineEnd())
                    : StructCells.csvRecord(schema.fields(), syntax, lineEnd());
        }
        lines.render(rows, from, to);
        TextBuffer text = idleBuffers.poll();
        text = text == null ? new TextBuffer() : text;
        text.swap(lines.text);
        idleCells.add(lines);
        return text;
    }

    private void write(TextBuffer text) throws IOException {
        out.write(text.array, 0, text.size);
        idleBuffers.add(text);
    }
}
