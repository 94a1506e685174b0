package dev.inlay.benchmarks.records;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A nested record: structs two deep, a list of structs and a list of strings. A tenth of the addresses are null. */
public record Order(long id, Instant placed, Customer customer, List<Item> items, List<String> tags) implements Summed {
    public static final int COUNT = 500_000;

    public record Customer(long id, String name, @Nullable Address address) {}

    public record Address(String city, int zip) {}

    public record Item(String sku, int quantity, double price) {}

    public static List<Order> generate() {
        SplittableRandom random = new SplittableRandom(4);
        List<Order> orders = new ArrayList<>();
        for (int id = 0; id < COUNT; id++) {
            int who = random.nextInt(200_000);
            Address address = who % 10 == 0 ? null : new Address("City " + who % 300, 10_000 + who % 5_000);
            List<Item> items = new ArrayList<>();
            for (int left = random.nextInt(1, 8); left > 0; left--) {
                int product = random.nextInt(5_000);
                items.add(new Item("SKU-" + product, random.nextInt(1, 10), product * 0.25));
            }
            List<String> tags = new ArrayList<>();
            for (int left = random.nextInt(4); left > 0; left--) {
                tags.add("tag" + random.nextInt(40));
            }
            Instant placed = Instant.ofEpochMilli(1_700_000_000_000L + id * 1000L + random.nextInt(1000));
            orders.add(new Order(id, placed, new Customer(who, "Customer " + who, address), items, tags));
        }
        return orders;
    }

    @Override
    public long sum() {
        long sum = id + placed.hashCode() + customer.id() + customer.name().length();
        Address address = customer.address();
        sum += address == null ? 0 : address.city().length() + address.zip();
        for (int i = 0; i < items.size(); i++) {
            Item item = items.get(i);
            sum += item.sku().length() + item.quantity() + Double.doubleToRawLongBits(item.price());
        }
        for (int i = 0; i < tags.size(); i++) {
            sum += tags.get(i).length();
        }
        return sum;
    }
}
