package dev.inlay.cli.demo;

import dev.inlay.cli.shell.Action;
import dev.inlay.cli.shell.CommandException;
import dev.inlay.cli.shell.Progress;
import dev.inlay.cli.shell.Shell;
import dev.inlay.cli.shell.Table;
import dev.inlay.cli.shell.Text;
import dev.inlay.cli.shell.UsageException;
import dev.inlay.reader.BatchReader;
import dev.inlay.reader.ParquetReader;
import dev.inlay.reader.Scan;
import dev.inlay.reader.ScanReport;
import dev.inlay.vector.Batch;
import dev.inlay.writer.BatchWriter;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code inlay demo}. */
@Command(
        name = "demo",
        description = "Write millions of generated orders, and query them.",
        footerHeading = "%nExamples:%n",
        footer = {"  inlay demo", "  inlay demo orders.parquet --rows 20000000"})
public final class DemoCommand implements Action {
    private static final int ROWS_SHOWN = 5;

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "Keep the orders in this new file.")
    @Nullable
    Path kept;

    @Option(names = "--rows", paramLabel = "N", description = "How many orders; 5,000,000 by default.")
    long rows = 5_000_000;

    private record Outcome(Orders.Answer answer, ScanReport report, String time) {}

    @Override
    public void run(Shell shell) throws IOException {
        if (rows < 1) {
            throw new UsageException("--rows must be at least 1");
        }
        Path path = kept != null ? kept : temporaryFile(shell);
        Orders orders = new Orders(rows);
        write(orders, path, shell);
        try (ParquetReader file = ParquetReader.open(path)) {
            Outcome all = read(file.scan());
            shell.println("Read all " + Text.count(all.answer().rows(), "row") + " and "
                    + Text.count(file.schema().fields().size(), "column") + " back in " + all.time() + ".");
            query(file.scan().select("id", "day", "amount").where(Orders.QUESTION), orders, Files.size(path), shell);
        }
        String name = kept != null ? Text.harmless(kept.toString()) : "orders.parquet";
        shell.println("\nThe times include Java's warm-up. Next:");
        if (kept == null) {
            shell.println("  inlay demo " + name + "       # keeps the file");
        }
        shell.println("  inlay inspect " + name);
        shell.println("  inlay cat " + name + " --where \"id = 42\"");
    }

    private static Path temporaryFile(Shell shell) throws IOException {
        Path folder = Files.createTempDirectory("inlay-demo");
        Path file = folder.resolve("orders.parquet");
        shell.cancellation().atEnd(() -> {
            Files.deleteIfExists(file);
            Files.delete(folder);
        });
        return file;
    }

    private void write(Orders orders, Path path, Shell shell) throws IOException {
        if (Files.exists(path)) {
            throw new CommandException(path + " exists already; name a new file");
        }
        long start = System.nanoTime();
        try (BatchWriter out = ParquetWriter.to(path).batches(Orders.SCHEMA);
                Progress progress = shell.progress("Writing", rows, Progress.Unit.ROWS)) {
            for (Batch batch = orders.next(); batch != null; batch = orders.next()) {
                out.write(batch);
                progress.advance(batch.rowCount());
            }
            shell.cancellation().publish(out::commit);
        }
        String time = since(start);
        long size = Files.size(path);
        shell.println(String.format(
                Locale.ROOT,
                "Generated and wrote %s in %s: %s, or %.1f bytes each.",
                Text.count(rows, "order"),
                time,
                Text.bytes(size),
                (double) size / rows));
        shell.out().flush();
    }

    private static void query(Scan scan, Orders orders, long fileSize, Shell shell) throws IOException {
        Outcome found = read(scan);
        if (!found.answer().equals(orders.answer())) {
            throw new CommandException(
                    "The scan found " + found.answer() + ", but " + orders.answer() + " was written");
        }
        shell.println("\nSELECT id, day, amount WHERE " + Orders.QUESTION + "\n");
        Table.print(scan.limit(ROWS_SHOWN), shell.out());
        shell.println(String.format(
                Locale.ROOT,
                "%s\nFound %s worth %,.2f in %s, the same as were generated.",
                found.answer().rows() > ROWS_SHOWN ? "...\n" : "",
                Text.count(found.answer().rows(), "order"),
                BigDecimal.valueOf(found.answer().cents(), 2),
                found.time()));
        ScanReport report = found.report();
        shell.println(String.format(
                Locale.ROOT,
                "Skipped %d of %s and %.1f%% of the file's bytes: read only %s, %s.",
                report.rowGroups() - report.rowGroupsRead(),
                Text.count(report.rowGroups(), "row group"),
                100.0 * (fileSize - report.bytesRead()) / fileSize,
                Text.count(report.pagesRead(), "page"),
                Text.bytes(report.bytesRead())));
    }

    private static Outcome read(Scan scan) throws IOException {
        long start = System.nanoTime();
        long count = 0;
        long cents = 0;
        try (BatchReader batches = scan.batches()) {
            for (Batch batch : batches) {
                count += batch.rowCount();
                cents += sum(batch.longs("amount").array(), batch.rowCount());
            }
            return new Outcome(new Orders.Answer(count, cents), batches.report(), since(start));
        }
    }

    private static long sum(long[] values, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += values[i];
        }
        return sum;
    }

    private static String since(long start) {
        return Text.number(Math.round((System.nanoTime() - start) / 1e6)) + " ms";
    }
}
