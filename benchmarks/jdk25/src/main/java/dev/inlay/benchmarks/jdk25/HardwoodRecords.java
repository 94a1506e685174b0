package dev.inlay.benchmarks.jdk25;

import dev.hardwood.reader.RowReader;
import dev.hardwood.row.PqList;
import dev.hardwood.row.PqStruct;
import dev.inlay.benchmarks.cases.Operation;
import dev.inlay.benchmarks.records.Line;
import dev.inlay.benchmarks.records.Order;
import dev.inlay.benchmarks.records.Order.Address;
import dev.inlay.benchmarks.records.Order.Customer;
import dev.inlay.benchmarks.records.Order.Item;
import dev.inlay.benchmarks.records.RecordsReader;
import dev.inlay.benchmarks.records.Sink;
import dev.inlay.benchmarks.records.Summed;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds records from Hardwood's row reader, with its typed getters by position. */
public final class HardwoodRecords implements RecordsReader {
    @Override
    public Operation read(Path file, Class<? extends Summed> type) {
        return HardwoodReader.opening(file, reader -> {
            Sink sink = new Sink();
            try (RowReader row = reader.rowReader()) {
                while (row.hasNext()) {
                    row.next();
                    sink.accept(type == Line.class ? line(row) : order(row));
                }
            }
            return sink.checksum();
        });
    }

    private static Line line(RowReader row) {
        return new Line(
                row.getLong(0),
                row.getLong(1),
                row.getLong(2),
                row.getInt(3),
                row.getDecimal(4),
                row.getDecimal(5),
                row.getDecimal(6),
                row.getDecimal(7),
                row.getString(8),
                row.getString(9),
                row.getDate(10),
                row.getDate(11),
                row.getDate(12),
                row.getString(13),
                row.getString(14),
                row.getString(15));
    }

    private static Order order(RowReader row) {
        PqStruct customer = row.getStruct(2);
        PqStruct address = customer.getStruct(2);
        PqList storedItems = row.getList(3);
        List<Item> items = new ArrayList<>(storedItems.size());
        for (PqStruct item : storedItems.structs()) {
            items.add(new Item(item.getString(0), item.getInt(1), item.getDouble(2)));
        }
        return new Order(
                row.getLong(0),
                row.getTimestamp(1),
                new Customer(
                        customer.getLong(0),
                        customer.getString(1),
                        address == null ? null : new Address(address.getString(0), address.getInt(1))),
                items,
                // Its list is a view of a batch, which a record cannot keep.
                new ArrayList<>(row.getList(4).strings()));
    }
}
