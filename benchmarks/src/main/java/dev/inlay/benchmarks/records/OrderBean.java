package dev.inlay.benchmarks.records;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An {@link Order} as JavaBeans. */
@SuppressWarnings("NullAway.Init") // The setters fill them.
public non-sealed class OrderBean implements Summed {
    private long id;
    private Instant placed;
    private CustomerBean customer;
    private List<ItemBean> items;
    private List<String> tags;

    public static OrderBean of(Order order) {
        OrderBean bean = new OrderBean();
        bean.id = order.id();
        bean.placed = order.placed();
        bean.customer = new CustomerBean();
        bean.customer.id = order.customer().id();
        bean.customer.name = order.customer().name();
        Order.Address address = order.customer().address();
        if (address != null) {
            bean.customer.address = new AddressBean();
            bean.customer.address.city = address.city();
            bean.customer.address.zip = address.zip();
        }
        bean.items = new ArrayList<>();
        for (Order.Item item : order.items()) {
            ItemBean copy = new ItemBean();
            copy.sku = item.sku();
            copy.quantity = item.quantity();
            copy.price = item.price();
            bean.items.add(copy);
        }
        bean.tags = order.tags();
        return bean;
    }

    public long getId() {
        return id;
    }

    public void setId(long id) {
        this.id = id;
    }

    public Instant getPlaced() {
        return placed;
    }

    public void setPlaced(Instant placed) {
        this.placed = placed;
    }

    public CustomerBean getCustomer() {
        return customer;
    }

    public void setCustomer(CustomerBean customer) {
        this.customer = customer;
    }

    public List<ItemBean> getItems() {
        return items;
    }

    public void setItems(List<ItemBean> items) {
        this.items = items;
    }

    public List<String> getTags() {
        return tags;
    }

    public void setTags(List<String> tags) {
        this.tags = tags;
    }

    @Override
    public long sum() {
        long sum = id + placed.hashCode() + customer.id + customer.name.length();
        AddressBean address = customer.address;
        sum += address == null ? 0 : address.city.length() + address.zip;
        for (int i = 0; i < items.size(); i++) {
            ItemBean item = items.get(i);
            sum += item.sku.length() + item.quantity + Double.doubleToRawLongBits(item.price);
        }
        for (int i = 0; i < tags.size(); i++) {
            sum += tags.get(i).length();
        }
        return sum;
    }

    public static class CustomerBean {
        private long id;
        private String name;
        private @Nullable AddressBean address;

        public long getId() {
            return id;
        }

        public void setId(long id) {
            this.id = id;
        }

        public String getName() {
            return name;
        }

        public void setName(String name) {
            this.name = name;
        }

        public @Nullable AddressBean getAddress() {
            return address;
        }

        public void setAddress(@Nullable AddressBean address) {
            this.address = address;
        }
    }

    public static class AddressBean {
        private String city;
        private int zip;

        public String getCity() {
            return city;
        }

        public void setCity(String city) {
            this.city = city;
        }

        public int getZip() {
            return zip;
        }

        public void setZip(int zip) {
            this.zip = zip;
        }
    }

    public static class ItemBean {
        private String sku;
        private int quantity;
        private double price;

        public String getSku() {
            return sku;
        }

        public void setSku(String sku) {
            this.sku = sku;
        }

        public int getQuantity() {
            return quantity;
        }

        public void setQuantity(int quantity) {
            this.quantity = quantity;
        }

        public double getPrice() {
            return price;
        }

        public void setPrice(double price) {
            this.price = price;
        }
    }
}
