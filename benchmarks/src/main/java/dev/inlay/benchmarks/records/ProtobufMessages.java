package dev.inlay.benchmarks.records;

import dev.inlay.benchmarks.records.Messages.LineMessage;
import dev.inlay.benchmarks.records.Messages.OrderMessage;
import java.time.Instant;
import java.util.List;

/** The records {@link Line} and {@link Order} as generated messages, and a number that depends on all of a message. */
public final class ProtobufMessages {
    private ProtobufMessages() {}

    public static List<LineMessage> lines() {
        return Line.generate().stream().map(ProtobufMessages::of).toList();
    }

    public static List<OrderMessage> orders() {
        return Order.generate().stream().map(ProtobufMessages::of).toList();
    }

    private static LineMessage of(Line line) {
        return LineMessage.newBuilder()
                .setOrderKey(line.lOrderKey())
                .setPartKey(line.lPartKey())
                .setSupplierKey(line.lSuppKey())
                .setLineNumber(line.lLineNumber())
                .setQuantity(line.lQuantity().doubleValue())
                .setExtendedPrice(line.lExtendedPrice().doubleValue())
                .setDiscount(line.lDiscount().doubleValue())
                .setTax(line.lTax().doubleValue())
                .setReturnFlag(line.lReturnFlag())
                .setLineStatus(line.lLineStatus())
                .setShipDay((int) line.lShipDate().toEpochDay())
                .setCommitDay((int) line.lCommitDate().toEpochDay())
                .setReceiptDay((int) line.lReceiptDate().toEpochDay())
                .setShipInstruct(line.lShipInstruct())
                .setShipMode(LineMessage.ShipMode.valueOf(line.lShipMode().replace(' ', '_')))
                .setComment(line.lComment())
                .build();
    }

    private static OrderMessage of(Order order) {
        OrderMessage.Builder message =
                OrderMessage.newBuilder().setId(order.id()).addAllTags(order.tags());
        Instant placed = order.placed();
        message.getPlacedBuilder().setSeconds(placed.getEpochSecond()).setNanos(placed.getNano());
        message.getCustomerBuilder()
                .setId(order.customer().id())
                .setName(order.customer().name());
        Order.Address address = order.customer().address();
        if (address != null) {
            message.getCustomerBuilder()
                    .getAddressBuilder()
                    .setCity(address.city())
                    .setZip(address.zip());
        }
        for (Order.Item item : order.items()) {
            message.addItems(OrderMessage.Item.newBuilder()
                    .setSku(item.sku())
                    .setQuantity(item.quantity())
                    .setPrice(item.price()));
        }
        return message.build();
    }

    public static long sum(LineMessage line) {
        return line.getOrderKey()
                + line.getPartKey()
                + line.getSupplierKey()
                + line.getLineNumber()
                + Double.doubleToRawLongBits(line.getQuantity())
                + Double.doubleToRawLongBits(line.getExtendedPrice())
                + Double.doubleToRawLongBits(line.getDiscount())
                + Double.doubleToRawLongBits(line.getTax())
                + line.getReturnFlag().length()
                + line.getLineStatus().length()
                + line.getShipDay()
                + line.getCommitDay()
                + line.getReceiptDay()
                + line.getShipInstruct().length()
                + line.getShipModeValue()
                + line.getComment().length();
    }

    public static long sum(OrderMessage order) {
        OrderMessage.Customer customer = order.getCustomer();
        long sum = order.getId()
                + order.getPlaced().getSeconds()
                + order.getPlaced().getNanos();
        sum += customer.getId() + customer.getName().length();
        sum += customer.getAddress().getCity().length() + customer.getAddress().getZip();
        for (int i = 0; i < order.getItemsCount(); i++) {
            OrderMessage.Item item = order.getItems(i);
            sum += item.getSku().length() + item.getQuantity() + Double.doubleToRawLongBits(item.getPrice());
        }
        for (int i = 0; i < order.getTagsCount(); i++) {
            sum += order.getTags(i).length();
        }
        return sum;
    }
}
