package dev.inlay.benchmarks.tables;

import static dev.inlay.schema.Field.required;

import dev.inlay.schema.Schema;
import dev.inlay.schema.Type;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.TextPool;
import java.util.Iterator;

/** The first rows of TPC-H lineitem, at the smallest whole scale factor that has enough. */
final class Lineitem implements Generator {
    private static final Type MONEY = Type.decimal(15, 2);
    static final Schema SCHEMA = Schema.of(
            required("l_orderkey", Type.int64()),
            required("l_partkey", Type.int64()),
            required("l_suppkey", Type.int64()),
            required("l_linenumber", Type.int32()),
            required("l_quantity", MONEY),
            required("l_extendedprice", MONEY),
            required("l_discount", MONEY),
            required("l_tax", MONEY),
            required("l_returnflag", Type.string()),
            required("l_linestatus", Type.string()),
            required("l_shipdate", Type.date()),
            required("l_commitdate", Type.date()),
            required("l_receiptdate", Type.date()),
            required("l_shipinstruct", Type.string()),
            required("l_shipmode", Type.string()),
            required("l_comment", Type.string()));

    private static final double LEAST_ROWS_PER_SCALE = 5.9e6;

    /** Comments are cut from this text. The standard's 300 MiB would fill the heap of the memory job. */
    private static final int TEXT_POOL_BYTES = 32 << 20;

    private final Iterator<LineItem> items;

    Lineitem(long rows) {
        Distributions distributions = Distributions.getDefaultDistributions();
        double scale = Math.max(1, Math.ceil(rows / LEAST_ROWS_PER_SCALE));
        TextPool text = new TextPool(TEXT_POOL_BYTES, distributions);
        items = new LineItemGenerator(scale, 1, 1, distributions, text).iterator();
    }

    @Override
    public void addRow(long index, RowFiller row) {
        LineItem item = items.next();
        row.integer(item.getOrderKey())
                .integer(item.getPartKey())
                .integer(item.getSupplierKey())
                .integer(item.getLineNumber())
                .integer(item.getQuantity() * 100)
                .integer(item.getExtendedPriceInCents())
                .integer(item.getDiscountPercent())
                .integer(item.getTaxPercent())
                .string(item.getReturnFlag())
                .string(item.getStatus())
                .integer(item.getShipDate())
                .integer(item.getCommitDate())
                .integer(item.getReceiptDate())
                .string(item.getShipInstructions())
                .string(item.getShipMode())
                .string(item.getComment());
    }
}
