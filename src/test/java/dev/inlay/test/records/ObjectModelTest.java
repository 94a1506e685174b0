package dev.inlay.test.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.inlay.InvalidValueException;
import dev.inlay.SchemaException;
import dev.inlay.dataset.Dataset;
import dev.inlay.dataset.DatasetWriter;
import dev.inlay.dataset.SaveMode;
import dev.inlay.reader.ParquetReader;
import dev.inlay.record.ObjectModel;
import dev.inlay.schema.ColumnPath;
import dev.inlay.writer.ParquetWriter;
import dev.inlay.writer.RecordWriter;
import dev.inlay.writer.WriteOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A model other than records, {@link BeanModel}, goes wherever a record class goes. */
class ObjectModelTest {
    private static final String STATES = "beans.enum.State";
    private static final ObjectModel<Order> ORDERS = new BeanModel<>(Order.class);

    @TempDir
    Path folder;

    public enum State {
        OPEN,
        PAID,
        LOST
    }

    public static final class Item {
        private String sku;
        private Double price;

        public String getSku() {
            return sku;
        }

        public void setSku(String sku) {
            this.sku = sku;
        }

        public Double getPrice() {
            return price;
        }

        public void setPrice(Double price) {
            this.price = price;
        }
    }

    public static final class Order {
        private long orderId;
        private String country;
        private boolean gift;
        private State state;
        private List<Item> items;

        public long getOrderId() {
            return orderId;
        }

        public void setOrderId(long orderId) {
            this.orderId = orderId;
        }

        public String getCountry() {
            return country;
        }

        public void setCountry(String country) {
            this.country = country;
        }

        public boolean isGift() {
            return gift;
        }

        public void setGift(boolean gift) {
            this.gift = gift;
        }

        public State getState() {
            return state;
        }

        public void setState(State state) {
            this.state = state;
        }

        public List<Item> getItems() {
            return items;
        }

        public void setItems(List<Item> items) {
            this.items = items;
        }
    }

    public static final class Sku {
        private String sku;

        public String getSku() {
            return sku;
        }

        public void setSku(String sku) {
            this.sku = sku;
        }
    }

    public static final class Basket {
        private long orderId;
        private List<Sku> items;

        public long getOrderId() {
            return orderId;
        }

        public void setOrderId(long orderId) {
            this.orderId = orderId;
        }

        public List<Sku> getItems() {
            return items;
        }

        public void setItems(List<Sku> items) {
            this.items = items;
        }
    }

    private static Order order(long id, Random random) {
        Order order = new Order();
        order.orderId = id;
        order.country = List.of("DE", "IT").get(random.nextInt(2));
        order.gift = random.nextBoolean();
        order.state = random.nextInt(5) == 0 ? null : State.values()[random.nextInt(3)];
        order.items = random.nextInt(5) == 0 ? null : new ArrayList<>();
        for (int i = random.nextInt(4); order.items != null && i > 0; i--) {
            Item item = new Item();
            item.sku = random.nextInt(5) == 0 ? null : "sku" + random.nextInt(50);
            item.price = random.nextBoolean() ? null : random.nextDouble();
            order.items.add(random.nextInt(6) == 0 ? null : item);
        }
        return order;
    }

    private static List<Order> orders(int count, long seed) {
        Random random = new Random(seed);
        List<Order> orders = new ArrayList<>();
        while (orders.size() < count) {
            orders.add(order(orders.size(), random));
        }
        return orders;
    }

    private static List<String> text(List<Order> orders) {
        return orders.stream()
                .map(order -> Arrays.asList(
                                order.orderId,
                                order.country,
                                order.gift,
                                order.state,
                                order.items == null
                                        ? null
                                        : order.items.stream()
                                                .map(item -> item == null ? null : item.sku + " " + item.price)
                                                .toList())
                        .toString())
                .toList();
    }

    @Test
    void beansComeBackAsTheyWereWritten() throws IOException {
        for (int seed = 0; seed < 50; seed++) {
            List<Order> orders = orders(seed * 3, seed);
            Path file = folder.resolve(seed + ".parquet");
            ParquetWriter.to(file).writeAll(ORDERS, orders.stream());

            assertThat(text(ParquetReader.readAll(file, ORDERS))).isEqualTo(text(orders));
        }
    }

    @Test
    void aParallelStreamKeepsTheOrderAndTheFilterMayUseOtherColumns() throws IOException {
        List<Order> orders = orders(30_000, 1);
        Path file = folder.resolve("a.parquet");
        ParquetWriter.to(file).writeAll(ORDERS, orders);

        try (ParquetReader reader = ParquetReader.open(file);
                Stream<Basket> baskets = reader.scan().where("gift = true").records(new BeanModel<>(Basket.class))) {
            assertThat(baskets.parallel().map(Basket::getOrderId).toList())
                    .isEqualTo(orders.stream()
                            .filter(Order::isGift)
                            .map(Order::getOrderId)
                            .toList());
        }
    }

    @Test
    void aModelNamesItsColumnsAtEveryDepthAndReadsWhatRecordsWrote() throws IOException {
        record Line(int count, String sku) {}
        record Stored(String note, long order_id, List<Line> items) {}
        Path file = folder.resolve("a.parquet");
        ParquetWriter.to(file).writeAll(Stored.class, List.of(new Stored("x", 7, List.of(new Line(2, "pen")))));
        ObjectModel<Basket> model = new BeanModel<>(Basket.class);

        try (ParquetReader reader = ParquetReader.open(file)) {
            assertThat(model.bind(reader.schema(), key -> List.of()).columns())
                    .map(ColumnPath::names)
                    .containsExactly(List.of("items", "list", "element", "sku"), List.of("order_id"));
        }
        Basket basket = ParquetReader.readAll(file, model).get(0);
        assertThat(basket.orderId).isEqualTo(7);
        assertThat(basket.items).map(Sku::getSku).containsExactly("pen");
        assertThatThrownBy(() -> ParquetReader.readAll(file, ORDERS))
                .isInstanceOf(SchemaException.class)
                .hasMessageContaining("No column 'country'");
    }

    @Test
    void aModelAddsEntriesToTheFooterAndReadsByThem() throws IOException {
        List<Order> orders = orders(3, 2);
        orders.get(0).state = State.OPEN;
        orders.get(1).state = State.PAID;
        orders.get(2).state = State.LOST;
        ParquetWriter.to(folder.resolve("own")).writeAll(ORDERS, orders);
        ParquetWriter.to(folder.resolve("turned"), WriteOptions.defaults().withMetadata(STATES, "LOST,OPEN,PAID"))
                .writeAll(ORDERS, orders);
        ParquetWriter.to(folder.resolve("odd"), WriteOptions.defaults().withMetadata(STATES, "OPEN,PAID,SENT"))
                .writeAll(ORDERS, orders);

        try (ParquetReader reader = ParquetReader.open(folder.resolve("own"))) {
            assertThat(reader.metadata().keyValues()).containsEntry(STATES, "OPEN,PAID,LOST");
        }
        assertThat(ParquetReader.readAll(folder.resolve("turned"), ORDERS))
                .map(Order::getState)
                .containsExactly(State.LOST, State.OPEN, State.PAID);
        assertThatThrownBy(() -> ParquetReader.readAll(folder.resolve("odd"), ORDERS))
                .isInstanceOf(InvalidValueException.class)
                .hasMessageContainingAll("Row 2", "SENT");
        try (Dataset all = Dataset.open(folder)) {
            assertThatThrownBy(() -> all.scan().records(ORDERS))
                    .hasMessageContaining("[OPEN,PAID,SENT, OPEN,PAID,LOST, LOST,OPEN,PAID]");
        }
    }

    @Test
    void aPartitionedDatasetKeepsTheModelsEntriesInEveryFile() throws IOException {
        List<Order> orders = orders(200, 3);
        DatasetWriter out = DatasetWriter.to(folder).partitionBy("country").mode(SaveMode.APPEND);
        out.writeAll(ORDERS, orders.subList(0, 100));
        out.writeAll(ORDERS, orders.subList(100, 200));

        try (Dataset dataset = Dataset.open(folder)) {
            dataset.scan()
                    .forEachFooter(footer -> assertThat(footer.keyValues()).containsKey(STATES));
            assertThat(text(dataset.scan().records(ORDERS).toList())).containsExactlyInAnyOrderElementsOf(text(orders));
        }
    }

    @Test
    void anObjectThatFailsHalfwayLeavesNoPartOfItself() throws IOException {
        List<Order> orders = orders(3, 4);
        Item broken = new Item();
        broken.sku = "\uD800";
        orders.get(1).items = List.of(new Item(), broken);
        Path file = folder.resolve("a.parquet");

        try (RecordWriter<Order> out = ParquetWriter.to(file).records(ORDERS)) {
            out.write(orders.get(0));
            assertThatThrownBy(() -> out.write(orders.get(1))).isInstanceOf(InvalidValueException.class);
            assertThatThrownBy(() -> out.write(null)).isInstanceOf(InvalidValueException.class);
            out.write(orders.get(2));
            out.commit();
        }

        assertThat(text(ParquetReader.readAll(file, ORDERS))).isEqualTo(text(List.of(orders.get(0), orders.get(2))));
    }
}
