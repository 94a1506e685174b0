package dev.inlay.test.records;

import dev.inlay.dataset.DatasetWriter;
import dev.inlay.record.Decimal;
import dev.inlay.record.RecordType;
import dev.inlay.schema.Schema;
import dev.inlay.writer.ParquetWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;

/** What every Java block of the manual may take for granted. A block is the body of {@link #run}. */
public abstract class Example {
    public record Item(String sku, int quantity) {}

    public record Order(
            long id,
            String country,
            LocalDate day,
            @Decimal(precision = 12, scale = 2) BigDecimal amount,
            List<Item> items) {}

    public record Sale(long id, BigDecimal amount) {}

    protected final List<Order> orders = IntStream.range(0, 30)
            .mapToObj(id -> new Order(
                    id,
                    List.of("IT", "DE", "FR").get(id % 3),
                    LocalDate.of(2026, 1, 1 + id),
                    BigDecimal.valueOf(id * 12_345L, 2),
                    List.of(new Item("sku-" + id % 4, 1 + id))))
            .toList();
    protected final Order order = orders.get(0);
    protected final Schema schema = RecordType.of(Order.class).schema();

    /** A file of the orders. */
    protected final Path path = Path.of("given.parquet");

    /** A dataset of the orders, partitioned by country. */
    protected final Path folder = Path.of("given");

    /** Does not exist yet. */
    protected final Path target = Path.of("target.parquet");

    protected static void use(Object value) {}

    protected abstract void run() throws Exception;

    /** Runs the examples of these class names, each in an empty working folder. */
    public static void main(String[] names) throws ReflectiveOperationException, IOException {
        boolean failed = false;
        for (String name : names) {
            Example example = Class.forName(name)
                    .asSubclass(Example.class)
                    .getConstructor()
                    .newInstance();
            ParquetWriter.to(example.path).writeAll(Order.class, example.orders);
            DatasetWriter.to(example.folder).partitionBy("country").writeAll(Order.class, example.orders);
            try {
                example.run();
            } catch (Exception | AssertionError e) {
                e.printStackTrace(System.err);
                failed = true;
            }
            moveFilesAside(Files.createDirectory(Path.of("..", name)));
        }
        System.exit(failed ? 1 : 0);
    }

    private static void moveFilesAside(Path aside) throws IOException {
        try (var files = Files.newDirectoryStream(Path.of("."))) {
            for (Path file : files) {
                Files.move(file, aside.resolve(file.getFileName()));
            }
        }
    }
}
